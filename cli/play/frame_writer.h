#pragma once

#include <animkiln/world.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "cli/shell/json_writer.h"
#include "samples/viewer/stage/staged_scene.h"

namespace animkiln::cli {

/// What a frame shows beyond the usual.
struct FrameParts {
  bool joints = false;
  bool particles = false;
  bool trace = false;
};

/// Describes a staged scene after an update, as one line of JSON.
class FrameWriter {
 public:
  FrameWriter(World& world, const preview::StagedScene& staged, FrameParts parts);

  std::string line(std::uint64_t frame, double time);

 private:
  void write_entity(const SceneEntity& desc, Entity entity);
  void write_properties(const SceneEntity& desc, Entity entity);
  void write_animator(Entity entity);
  void write_pose(const Model& model, Entity entity);
  void write_particles(Entity entity);
  void write_events();
  void write_trace();
  std::string_view name_of(Entity entity) const;

  World& world_;
  const preview::StagedScene& staged_;
  FrameParts parts_;
  std::map<std::uint32_t, std::string_view> names_;  ///< By the entity's index.
  JsonWriter json_;
};

}  // namespace animkiln::cli
