#include "importers/assimp/reader.h"

#include <fmt/core.h>

#include "importers/assimp/build_model.h"
#include "importers/assimp/import_scene.h"
#include "importers/io/input_files.h"

namespace animkiln::importers {

source::Model read_with_assimp(const ReadContext& context) {
  FlatScene scene = import_scene(context, context.bytes);
  const std::string extension = path_extension(context.file);
  context.diagnostics.warning(
      "unverified-format", {context.file},
      fmt::format("Assimp reads {} files, and their curves are taken as Assimp gives them{}",
                  extension, scene.takes.empty() ? "; it gave none for this one" : ""),
      "Check the motion, its speed and its size with `animkiln preview`, or export as glTF or "
      "FBX.");
  if (!scene.ignored_curve.empty()) {
    context.diagnostics.warning(
        "ignored-curve", {context.file},
        fmt::format("curves that drive no joint are left out, such as \"{}\"", scene.ignored_curve),
        "Export as glTF or FBX, if they are needed.");
  }
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].name.empty()) scene.nodes[i].name = fmt::format("node_{}", i);
  }
  for (std::size_t i = 0; i < scene.takes.size(); ++i) {
    std::string& name = scene.takes[i].name;
    if (!name.empty()) continue;
    name = scene.takes.size() == 1 ? path_stem(context.file) : fmt::format("animation_{}", i);
  }
  const JointSelection selection = select_below_root(scene_nodes(scene), context);
  return build_model(std::move(scene), selection, context);
}

}  // namespace animkiln::importers
