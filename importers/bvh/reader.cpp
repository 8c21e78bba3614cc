#include "importers/bvh/reader.h"

#include <algorithm>
#include <span>

#include "importers/bvh/hierarchy.h"
#include "importers/bvh/motion.h"
#include "importers/io/input_files.h"
#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace {

using Path = source::Channel::Path;

/// A position channel replaces its axis of the offset. An axis without a channel rests.
std::vector<float> vector_keys(std::span<const bvh::Column> columns, glm::vec3 value,
                               const bvh::Motion& motion, std::size_t width) {
  std::vector<float> keys;
  keys.reserve(3 * motion.frames);
  for (std::size_t frame = 0; frame < motion.frames; ++frame) {
    for (const bvh::Column& column : columns)
      value[column.axis] = motion.values[frame * width + column.index];
    keys.insert(keys.end(), {value.x, value.y, value.z});
  }
  return keys;
}

std::vector<float> rotation_keys(std::span<const bvh::Column> columns, const bvh::Motion& motion,
                                 std::size_t width) {
  std::vector<float> keys;
  keys.reserve(4 * motion.frames);
  for (std::size_t frame = 0; frame < motion.frames; ++frame) {
    glm::dquat rotation(1, 0, 0, 0);
    for (const bvh::Column& column : columns) {
      glm::dvec3 axis(0);
      axis[column.axis] = 1;
      const double degrees = motion.values[frame * width + column.index];
      rotation *= glm::angleAxis(glm::radians(degrees), axis);
    }
    const glm::quat key(rotation);
    keys.insert(keys.end(), {key.x, key.y, key.z, key.w});
  }
  return keys;
}

source::Clip build_clip(const bvh::Hierarchy& hierarchy, const bvh::Motion& motion,
                        const source::Model& model) {
  const auto times = std::make_shared<std::vector<double>>(1, 0.0);
  for (std::size_t frame = 1; frame < motion.frames; ++frame)
    times->push_back(static_cast<double>(frame) / motion.rate);

  std::vector<source::Channel> channels;
  std::vector<int> animated_joints;
  for (int joint = 0; joint < std::ssize(model.joints); ++joint) {
    const auto& [all_columns, is_end_site] = hierarchy.channels[joint];
    if (!is_end_site || !all_columns.empty()) animated_joints.push_back(joint);
    for (const Path path : {Path::position, Path::rotation, Path::scale}) {
      std::vector<bvh::Column> columns = all_columns;
      std::erase_if(columns, [&](const bvh::Column& column) { return column.path != path; });
      if (columns.empty() || motion.frames == 0) continue;
      const source::Transform& rest = model.joints[joint].rest;
      auto keys = std::make_shared<const std::vector<float>>(
          path == Path::rotation
              ? rotation_keys(columns, motion, hierarchy.width)
              : vector_keys(columns, path == Path::position ? rest.position : rest.scale, motion,
                            hierarchy.width));
      channels.push_back({.path = path,
                          .joint = joint,
                          .width = path == Path::rotation ? 4U : 3U,
                          .times = times,
                          .values = std::move(keys)});
    }
  }
  source::Clip clip = source::make_keyed_clip(
      std::move(channels), std::make_shared<const source::Pose>(rest_pose(model)));
  clip.name = path_stem(model.file);
  clip.file = model.file;
  clip.duration = times->back();
  clip.rate = motion.rate;
  clip.animated_joints = std::move(animated_joints);
  return clip;
}

}  // namespace

bool looks_like_bvh(std::string_view bytes) {
  const std::string start = decode_file(std::string(bytes.substr(0, 1 << 16)));
  return bvh::Scanner({}, start).accept("HIERARCHY");
}

source::Model read_bvh(const ReadContext& context) {
  const std::string source = decode_file(std::string(context.bytes));
  bvh::Scanner scanner(context.file, source);
  const bvh::Hierarchy hierarchy = bvh::read_hierarchy(scanner);
  // Every node is wanted and they are depth first, so a node's index is its joint's.
  source::Model model{
      .file = context.file,
      .joints = select_joints(hierarchy.nodes, context.file, context.diagnostics).joints};
  if (scanner.peek().empty()) {
    context.diagnostics.warning("frame-count", scanner.place(),
                                "the file has no MOTION section, so only its skeleton is read",
                                "If it should have a clip, copy or export it again.");
  } else {
    const bvh::Motion motion = bvh::read_motion(scanner, hierarchy.width, context.diagnostics);
    model.clips.push_back(build_clip(hierarchy, motion, model));
    make_names_unique(model.clips, "clip", context.file, context.diagnostics);
  }
  return model;
}

}  // namespace animkiln::importers
