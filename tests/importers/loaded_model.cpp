#include "tests/importers/loaded_model.h"

#include <algorithm>

#include "importers/read_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

template <class Items, class Word>
doctest::String joined(const Items& items, const Word& word) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : " ") + word(item);
  return text.c_str();
}

}  // namespace

const source::Model& LoadedModel::model() const {
  REQUIRE_MESSAGE(result.has_value(), text());
  return *result;
}

doctest::String LoadedModel::codes() const {
  return joined(diagnostics.all(), [](const Diagnostic& item) { return item.code; });
}

doctest::String LoadedModel::text() const {
  return joined(diagnostics.all(), [](const Diagnostic& item) { return to_string(item); });
}

doctest::String LoadedModel::joint_names() const {
  return joined(model().joints, [](const source::Joint& joint) { return joint.name; });
}

doctest::String LoadedModel::clip_names() const {
  return joined(model().clips, [](const source::Clip& clip) { return clip.name; });
}

const source::Clip& LoadedModel::clip(std::string_view name) const {
  const auto& clips = model().clips;
  const auto found =
      std::find_if(clips.begin(), clips.end(), [&](const auto& clip) { return clip.name == name; });
  REQUIRE(found != clips.end());
  return *found;
}

source::Pose LoadedModel::pose(double time, std::size_t clip) const {
  source::Pose pose = rest_pose(model());
  for (source::Transform& joint : pose.joints) joint.position.x = -999;  // to be overwritten
  model().clips.at(clip).sample(time, pose);
  return pose;
}

Transform LoadedModel::local(std::size_t joint, double time, std::size_t clip) const {
  return to_runtime(pose(time, clip).joints.at(joint));
}

Matrix LoadedModel::matrix(std::size_t joint, double time, std::size_t clip) const {
  return source::to_runtime(model_matrices(model(), pose(time, clip)).at(joint));
}

LoadedModel load_path(const std::string& path, bool allow_outside) {
  importers::InputFiles files(allow_outside);
  LoadedModel loaded;
  loaded.result = importers::read_model(path, files, loaded.diagnostics);
  return loaded;
}

LoadedModel load_bytes(std::string_view bytes, std::string_view name) {
  const ScratchFolder folder;
  return load_path(folder.write(name, bytes));
}

}  // namespace animkiln::test
