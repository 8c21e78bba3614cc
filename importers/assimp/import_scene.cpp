#include "importers/assimp/import_scene.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <deque>
#include <map>

#include "importers/io/fs_path.h"
#include "importers/io/isolated.h"
#include "importers/io/message.h"

namespace animkiln::importers {

void fields(auto& message, FlatScene::Node& v) { message(v.name, v.parent, v.rest); }
void fields(auto& message, FlatScene::Curve& v) { message(v.path, v.node, v.ticks, v.values); }
void fields(auto& message, FlatScene::Take& v) { message(v.name, v.ticks_per_second, v.curves); }
void fields(auto& message, source::Skin& v) { message(v.name, v.joints, v.inverse_binds); }
void fields(auto& message, source::Mesh& v) {
  message(v.material, v.color, v.joint, v.skin, v.positions, v.normals, v.uvs, v.indices,
          v.influences, v.bones, v.weights);
}
void fields(auto& message, FlatScene& v) {
  message(v.nodes, v.skins, v.meshes, v.takes, v.ignored_curve);
}

namespace {

constexpr std::size_t max_side_files = 1024;

/// By path from the model's folder. One that does not exist has no value.
using Files = std::map<std::string, std::optional<std::string_view>>;

struct Reply {
  std::vector<std::string> wanted;  ///< The files that Assimp asked for, and `Files` lacks.
  std::string error;
  FlatScene scene;
};

class KnownFiles : public Assimp::IOSystem {
 public:
  KnownFiles(const Files& files, std::vector<std::string>& wanted)
      : files_(files), wanted_(wanted) {}

  bool Exists(const char* path) const override { return find(path).has_value(); }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    const std::optional<std::string_view> bytes = find(path);
    if (!bytes) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                      bytes->size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::optional<std::string_view> find(std::string path) const {
    // Only the model's own name can hold a backslash that is no separator.
    if (path.starts_with("./") && files_.contains(path.substr(2))) return files_.at(path.substr(2));
    std::replace(path.begin(), path.end(), '\\', '/');
    path = from_path(to_path(path).lexically_normal());
    if (const auto found = files_.find(path); found != files_.end()) return found->second;
    if (std::ranges::count(wanted_, path) == 0) wanted_.push_back(path);
    return std::nullopt;
  }

  const Files& files_;
  std::vector<std::string>& wanted_;
};

std::string run_assimp(const std::string& name, const Files& files) {
  Reply reply;
  Assimp::Importer importer;
  importer.SetIOHandler(new KnownFiles(files, reply.wanted));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile("./" + name, aiProcess_Triangulate | aiProcess_FlipUVs);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    reply.error = importer.GetErrorString();
  } else {
    reply.scene = flatten(*scene);
  }
  MessageWriter message;
  message(reply.wanted, reply.error, reply.scene);
  return message.take();
}

Reply ask_child(const std::string& name, const Files& files) {
  std::size_t size = 0;
  for (const auto& [path, bytes] : files) size += bytes ? bytes->size() : 0;
  const Result<std::string> answer =
      run_isolated(bounds_for(size), [&] { return run_assimp(name, files); });
  if (!answer) return {.error = answer.error().message};
  Reply reply;
  MessageReader message(*answer);
  message(reply.wanted, reply.error, reply.scene);
  return reply;
}

/// The child may have been corrupted by the file, so nothing that it sends indexes unchecked.
bool is_valid(const FlatScene& scene) {
  bool valid = !scene.nodes.empty();
  const auto check = [&](int node) {
    valid = valid && node >= 0 && node < std::ssize(scene.nodes);
  };
  for (std::size_t i = 1; i < scene.nodes.size(); ++i) check(scene.nodes[i].parent);
  for (const source::Mesh& mesh : scene.meshes) check(mesh.joint);
  for (const source::Skin& skin : scene.skins)
    std::for_each(skin.joints.begin(), skin.joints.end(), check);
  for (const FlatScene::Take& take : scene.takes) {
    for (const FlatScene::Curve& curve : take.curves) {
      check(curve.node);
      valid = valid && curve.path < source::Channel::Path::morphs &&
              curve.values.size() == curve.ticks.size() * curve.width();
    }
  }
  return valid && scene.nodes[0].parent == -1;
}

}  // namespace

FlatScene import_scene(const ReadContext& context, std::string_view bytes) {
  const std::string name = from_path(to_path(context.file).filename());
  Files files{{name, bytes}};
  std::deque<std::string> contents;
  // The child cannot put a file on record, so it says what it missed, and runs again with that.
  Reply reply;
  for (bool found_more = true; found_more;) {
    reply = ask_child(name, files);
    found_more = false;
    for (const std::string& path : reply.wanted) {
      const auto [entry, is_new] = files.try_emplace(path);
      if (files.size() > max_side_files + 1) {
        refuse("too-large", {context.file},
               fmt::format("it looks for more than {} other files", max_side_files),
               "Split it, or export it as glTF or FBX.");
      }
      if (!is_new || !context.exists_beside(path)) continue;
      entry->second = contents.emplace_back(context.read_beside(path));
      found_more = true;
    }
  }
  if (is_valid(reply.scene)) return std::move(reply.scene);
  refuse("damaged-file", {context.file},
         "Assimp could not read the file: " +
             (reply.error.empty() ? "its result makes no sense" : reply.error.substr(0, 300)),
         "Export it again, as glTF or FBX if you can.");
}

}  // namespace animkiln::importers
