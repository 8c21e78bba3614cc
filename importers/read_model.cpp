#include "importers/read_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>

#include "importers/assimp/reader.h"
#include "importers/bvh/reader.h"
#include "importers/collada/reader.h"
#include "importers/fbx/reader.h"
#include "importers/gltf/reader.h"

namespace animkiln::importers {
namespace {

struct Format {
  std::string_view name;
  std::array<std::string_view, 4> extensions;
  bool (*looks_like)(std::string_view bytes);
  source::Model (*read)(const ReadContext& context);
};

constexpr std::array formats = {
    Format{"glTF", {".glb", ".gltf", ".vrm", ".vrma"}, looks_like_gltf, read_gltf},
    Format{"FBX", {".fbx"}, looks_like_fbx, read_fbx},
    Format{"BVH", {".bvh"}, looks_like_bvh, read_bvh},
    Format{"Collada", {".dae"}, looks_like_collada, read_collada},
};

/// Assimp tells these apart itself. Of its formats, they are those with a skeleton or node curves.
constexpr Format assimp_format{.read = read_with_assimp};
constexpr std::string_view assimp_extensions[] = {".3ds", ".b3d",     ".iqm",     ".irr",  ".lws",
                                                  ".m3d", ".md5anim", ".md5mesh", ".ms3d", ".pmx",
                                                  ".smd", ".x",       ".zae"};
/// More of Assimp's, which other programs use for other things: Aseprite's `.ase`, say.
constexpr std::string_view shared_extensions[] = {".ase", ".csm", ".mdl", ".mesh"};

/// Ogre's `.mesh.xml` counts as `.mesh`.
std::string model_extension(std::string_view path) {
  const std::string extension = path_extension(path);
  return extension == ".xml" && path_extension(path_stem(path)) == ".mesh" ? ".mesh" : extension;
}

const Format* format_of(std::string_view path) {
  const std::string extension = model_extension(path);
  if (std::ranges::count(assimp_extensions, extension) > 0 ||
      std::ranges::count(shared_extensions, extension) > 0) {
    return &assimp_format;
  }
  for (const Format& format : formats) {
    if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

void check_kind(const std::string& path, const Format* format, std::string_view bytes) {
  if (format == &assimp_format || (format != nullptr && format->looks_like(bytes))) return;
  if (format == nullptr) {
    refuse("wrong-format", {path}, "this is not a kind of model that is read",
           "Export it as .glb, .gltf, .fbx, .bvh or .dae.");
  }
  for (const Format& other : formats) {
    if (!other.looks_like(bytes)) continue;
    refuse("wrong-format", {path},
           fmt::format("the file is named as {}, but looks like {}", format->name, other.name),
           "Give it the right extension.");
  }
  refuse("wrong-format", {path},
         fmt::format("the file is not {}, or its start is damaged", format->name),
         "Export the model again.");
}

source::Model read_or_refuse(const Placed<std::string>& named, ModelParts parts, InputFiles& files,
                             Diagnostics& diagnostics) {
  const std::string& path = named.value;
  const std::string bytes = files.read(path, max_model_bytes, named.place);
  const Format* format = format_of(path);
  check_kind(path, format, bytes);
  std::size_t room = max_model_bytes - bytes.size();
  const auto read_beside = [&](std::string_view relative_path) {
    std::string more = files.read_beside(path, relative_path, room);
    room -= more.size();
    return more;
  };
  const auto exists_beside = [&](std::string_view relative_path) {
    return files.exists_beside(path, relative_path);
  };
  const int errors = diagnostics.error_count();
  source::Model model =
      format->read({path, bytes, read_beside, diagnostics, parts >= ModelParts::meshes,
                    exists_beside, parts == ModelParts::images});
  if (model.joints.empty() && diagnostics.error_count() == errors) {
    refuse("empty-model", {path}, "the file has no bones, meshes or animated nodes",
           "Check what is selected when you export it.");
  }
  model.name = path_stem(path);
  model.file = path;
  return model;
}

}  // namespace

bool is_model_path(std::string_view path) { return format_of(path) != nullptr; }

bool is_surely_model_path(std::string_view path) {
  return is_model_path(path) && std::ranges::count(shared_extensions, model_extension(path)) == 0;
}

std::optional<source::Model> read_valid_parts(const Placed<std::string>& path, ModelParts parts,
                                              InputFiles& files, Diagnostics& diagnostics) {
  try {
    source::Model model = read_or_refuse(path, parts, files, diagnostics);
    if (!model.joints.empty()) return model;
  } catch (Refusal& refusal) {
    diagnostics.add(std::move(refusal.diagnostic));
  } catch (const std::bad_alloc&) {
    diagnostics.error("too-large", {path.value}, "there is not enough memory to read the model",
                      "Split it, or leave out what is not needed.");
  }
  return std::nullopt;
}

std::optional<source::Model> read_model(const std::string& path, InputFiles& files,
                                        Diagnostics& diagnostics, const Place& named_at) {
  const int errors = diagnostics.error_count();
  std::optional<source::Model> model =
      read_valid_parts({path, named_at}, ModelParts::meshes, files, diagnostics);
  if (diagnostics.error_count() > errors) return std::nullopt;
  return model;
}

}  // namespace animkiln::importers
