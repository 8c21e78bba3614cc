#include "cli/inspect/gait.h"

#include <animkiln/pose.h>

#include <algorithm>

#include "importers/motion/contacts.h"
#include "importers/motion/frames.h"
#include "importers/process/anatomy.h"
#include "schemas/model_generated.h"

namespace animkiln::cli {
namespace {

constexpr double longest_clip = 600;
/// In leg lengths a second. Slower than this, feet only shuffle.
constexpr double slowest_stride = 0.15;

glm::dvec3 to_source(Vec3 v) { return {v.x, v.y, v.z}; }

source::Transform to_source(const Transform& transform) {
  const Quat q = transform.rotation;
  return {to_source(transform.position), glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)),
          to_source(transform.scale)};
}

source::Skin to_source(const Skin& skin) {
  source::Skin result{.joints = {skin.joints.begin(), skin.joints.end()}};
  for (const Matrix& matrix : skin.inverse_binds) {
    glm::dmat4& columns = result.inverse_binds.emplace_back(1);
    for (int i = 0; i < 3; ++i) columns[i] = glm::dvec4(to_source(matrix.column(i)), 0);
    columns[3] = glm::dvec4(to_source(matrix.position()), 1);
  }
  return result;
}

source::Clip to_source(const Model& model, const Clip& clip) {
  source::Clip result{.duration = clip.duration(), .rate = clip.rate(), .loop = clip.loop()};
  result.sample = [model, clip](double time, source::Pose& pose) {
    std::vector<float> values(LocalPose::size_for(model));
    const LocalPose local(model, values);
    sample_clip(model, clip, time, local);
    for (std::size_t i = 0; i < pose.joints.size(); ++i) pose.joints[i] = to_source(local.joint(i));
  };
  if (!clip.has_root_motion() || clip.duration() == 0) return result;
  for (const double time : importers::even_times(clip.duration(), 120)) {
    const auto [translation, yaw] = clip.root_motion(time);
    result.root_motion.push_back({translation.x, translation.z, yaw});
    result.root_heights.push_back(translation.y);
  }
  return result;
}

source::Model to_source(const Model& model) {
  source::Model result;
  for (std::size_t i = 0; i < model.joint_count(); ++i) {
    result.joints.push_back(
        {std::string(model.joint_name(i)), model.parents()[i], to_source(model.rest(i))});
  }
  for (std::size_t i = 0; i < model.skin_count(); ++i)
    result.skins.push_back(to_source(model.skin(i)));
  for (const auto& [role, joint] : roles_of(model)) result.roles[role] = model.joint_name(joint);
  return result;
}

}  // namespace

std::vector<std::pair<std::string, std::size_t>> roles_of(const Model& model) {
  const auto* joints = flatbuffers::GetRoot<schema::Model>(model.bytes().data())->role_joints();
  std::vector<std::pair<std::string, std::size_t>> roles;
  for (int number = 0;
       joints != nullptr && number < std::min<int>(joints->size(), source::Role::count); ++number) {
    const auto joint = static_cast<std::size_t>(joints->Get(number));
    if (joint < model.joint_count()) roles.emplace_back(source::Role(number).name(), joint);
  }
  return roles;
}

std::optional<Gait> gait_of(const Model& model, const Clip& clip) {
  using namespace importers;
  if (clip.additive() || clip.duration() > longest_clip || roles_of(model).empty()) return {};
  source::Model rig = to_source(model);
  const std::optional<source::Humanoid> roles = importers::roles_of(rig);
  if (!roles) return std::nullopt;
  const source::Clip& motion = rig.clips.emplace_back(to_source(model, clip));
  const Body body = make_body(rig, *roles);
  const Footing footing =
      find_footfalls(trace_feet(rig, body, motion), body.leg_length, clip.loop() == LoopMode::loop);

  Gait gait{source::to_runtime(body.frame), static_cast<float>(body.leg_length)};
  for (const Contact& contact : footing.contacts) {
    gait.contacts.push_back({contact.side == Side::left,
                             static_cast<std::size_t>(body.toe(contact.side)), contact.start,
                             contact.end});
  }
  const auto lefts = std::ranges::count(gait.contacts, true, &FootContact::left);
  const bool uses_both_feet = lefts > 0 && lefts < std::ssize(gait.contacts);
  if (uses_both_feet && glm::length(footing.ground_velocity) > slowest_stride * body.leg_length) {
    gait.stride_velocity =
        source::to_runtime(glm::conjugate(body.frame) * -footing.ground_velocity);
  }
  return gait;
}

}  // namespace animkiln::cli
