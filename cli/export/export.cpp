#include "cli/export/export.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>

#include <algorithm>
#include <bit>
#include <set>

#include "cli/export/recording.h"
#include "cli/inspect/poser.h"
#include "cli/shell/log.h"
#include "runtime/src/bundle/flat.h"
#include "schemas/clip_generated.h"

namespace animkiln::exporter {
namespace {

constexpr double step_width = 1e-4, highest_rate = 481;

struct SampleTime {
  double time = 0;
  int detail = 0;
  bool jumps = false;
};

/// The clip's frames, their halves, quarters and so on, and both sides of each step. glTF turns at
/// a steady speed between keys and a clip need not, so frames alone could miss the tolerance.
std::vector<SampleTime> sample_times(const Clip& clip, int deepest) {
  std::vector<SampleTime> times;
  if (const auto* steps = detail::root<schema::Clip>(clip).steps()) {
    for (const double step : *steps) {
      if (!(step > 0 && step <= clip.duration())) continue;
      times.push_back({std::max(step - step_width * std::max(1.0, step / 100), step / 2), 1});
      times.push_back({step, 0, true});
    }
  }
  const std::size_t stepped = times.size();
  const double rate = std::clamp(clip.rate(), 1.0, 1000.0);
  while (deepest > 0 && rate * (1U << deepest) > highest_rate) --deepest;
  const unsigned parts = 1U << deepest;
  const auto add = [&](double time, int detail) {
    const auto next = std::lower_bound(
        times.begin(), times.begin() + static_cast<std::ptrdiff_t>(stepped), time - step_width / 4,
        [](const SampleTime& each, double at) { return each.time < at; });
    const bool is_taken = next - times.begin() < static_cast<std::ptrdiff_t>(stepped) &&
                          next->time < time + step_width / 4;
    if (!is_taken || time == 0) times.push_back({time, detail});
  };
  for (unsigned i = 0; i < clip.duration() * rate * parts - 0.01; ++i)
    add(i / (rate * parts), deepest - std::countr_zero(i | parts));
  add(clip.duration(), 0);
  std::ranges::stable_sort(times, {}, &SampleTime::time);
  return times;
}

Recording record(const Model& model, const Clip& clip, const CharacterNodes& nodes, bool in_place,
                 int deepest) {
  cli::Poser poser(clip, model);
  Recording recording;
  for (const auto& [time, detail, jumps] : sample_times(clip, deepest)) {
    recording.begin_sample(time, detail, jumps);
    poser.pose_at(time);
    const RootMotion motion = in_place ? RootMotion{} : clip.root_motion(time);
    const Quat turn = from_axis_angle({0, 1, 0}, motion.yaw);
    for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
      Transform local = poser.local_pose().joint(joint);
      if (model.parents()[joint] < 0)
        local = {motion.translation + rotate(turn, local.position), turn * local.rotation,
                 local.scale};
      recording.set(nodes.joints[joint], local);
    }
    recording.set(nodes, poser.morphs());
  }
  return recording;
}

/// An entity of a stage. Once it is destroyed, it keeps its last pose at a scale of 0.
struct Performer {
  Entity entity;
  int node = 0;
  CharacterNodes character;
  Transform place;
  std::vector<Transform> pose;

  void record(const World& world, Recording& recording) {
    if (world.alive(entity)) {
      place = to_transform(world_matrix(world, entity));
      const std::span<const Matrix> joints = joint_matrices(world, entity);
      pose.resize(joints.size());
      for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const int parent = model_of(world, entity)->parents()[joint];
        pose[joint] =
            to_transform(parent < 0 ? joints[joint] : inverse(joints[parent]) * joints[joint]);
      }
    } else {
      place.scale = {};
    }
    recording.set(node, place);
    for (std::size_t joint = 0; joint < pose.size(); ++joint)
      recording.set(character.joints[joint], pose[joint]);
    recording.set(character, morph_weights(world, entity));
  }
};

}  // namespace

std::string export_clips(const Model& model, std::span<const Clip> clips,
                         const ExportOptions& options) {
  GltfFile file;
  const CharacterNodes nodes = Characters(file, options.hides).add(model, -1);
  // Every clip sets all that any of them moves, since some engines keep what the last one left.
  std::set<Recording::Target> moved;
  for (const Clip& clip : clips) {
    for (const auto& target : record(model, clip, nodes, options.in_place, 1).moved(file.model()))
      moved.insert(target);
  }
  const std::vector targets(moved.begin(), moved.end());
  std::size_t done = 0;
  for (const Clip& clip : clips) {
    record(model, clip, nodes, options.in_place, 4).write(file, std::string(clip.name()), targets);
    cli::show_progress("writing", ++done, clips.size());
  }
  return file.finish();
}

std::string export_stage(preview::Stage& stage, const std::string& name, double duration,
                         double rate, const ExportOptions& options) {
  GltfFile file;
  Characters characters(file, options.hides);
  World& world = stage.world();
  std::vector<Performer> performers;
  for (const preview::Actor& actor : stage.actors()) {
    Performer& performer =
        performers.emplace_back(Performer{actor.entity, file.add_node(actor.name, -1)});
    set_transform(file.model().nodes[performer.node],
                  to_transform(world_matrix(world, actor.entity)));
    if (const Model* model = model_of(world, actor.entity)) {
      performer.character = characters.add(*model, performer.node);
      if (options.in_place)
        world.get<Animator>(actor.entity).set_root_motion_mode(RootMotionMode::report);
    }
  }
  Recording recording;
  for (int frame = 0; frame <= std::ceil(duration * rate - 0.01); ++frame) {
    const double time = std::min(frame / rate, duration);
    stage.advance_to(time);
    recording.begin_sample(time);
    for (Performer& performer : performers) performer.record(world, recording);
  }
  recording.write(file, name, recording.moved(file.model()));
  return file.finish();
}

}  // namespace animkiln::exporter
