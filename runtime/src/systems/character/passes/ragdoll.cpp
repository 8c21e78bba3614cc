#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ragdoll.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/host/sort.h"
#include "runtime/src/ik/pose_edits.h"
#include "runtime/src/math/portable.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/passes/look_ahead.h"

namespace animkiln {
namespace detail {
namespace {

struct RagdollBody {
  std::uint32_t joint = 0;
  Quat rotation;
};

struct Ragdoll {
  Vector<RagdollBody> bodies;  ///< Parents first. None after a reload has changed the skeleton.
  Vec3 hips;
  float weight = 1;
  std::uint64_t skeleton_hash = 0;
  Matrix to_world;

  auto saved_fields() { return std::tie(bodies, hips, weight, skeleton_hash); }
};

Quat rotation_of(const Matrix& matrix) { return to_transform(matrix).rotation; }

void follow_bodies(const Ragdoll& ragdoll, const Model& model, std::span<Matrix> matrices) {
  if (ragdoll.bodies.empty() || ragdoll.weight == 0 || !is_finite(ragdoll.to_world)) return;
  const PoseEditor pose(model.subtree_ends(), matrices);
  const Matrix& to_world = ragdoll.to_world;
  const Matrix to_model = inverse(to_world);
  const std::size_t hips = ragdoll.bodies.front().joint;
  pose.move(hips, (transform_point(to_model, ragdoll.hips) - pose.position(hips)) * ragdoll.weight);
  // A mirror reverses the sense of a turn.
  const float sense =
      dot(cross(to_world.column(0), to_world.column(1)), to_world.column(2)) < 0 ? -1.0F : 1.0F;
  for (const auto& [joint, rotation] : ragdoll.bodies) {
    const Quat turn =
        slerp({}, rotation * inverse(rotation_of(to_world * matrices[joint])), ragdoll.weight);
    const Vec3 world_axis{turn.x, turn.y, turn.z};
    const Vec3 axis =
        normalize(transform_vector(to_model, world_axis)) * (length(world_axis) * sense);
    pose.turn(joint, {axis.x, axis.y, axis.z, turn.w});
  }
}

class RagdollPass final : public PassWith<Ragdoll> {
 public:
  static constexpr SystemId id = system_id(PassId::ragdoll);

  explicit RagdollPass(World& world) : PassWith(world) {}

  void edit_model_poses(double /*dt*/) override {
    for (std::size_t row = 0; row < states_.size(); ++row)
      states_.components()[row].to_world = world_matrix(world_, states_.entities()[row]);
    in_parallel("animkiln: ragdoll task", states_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        if (const CharacterSlot slot = fresh_pose(states_.entities()[row]))
          follow_bodies(states_.components()[row], *slot.crowd->model, slot.matrices());
      }
    });
  }
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    Ragdoll* ragdoll = states_.find(entity);
    if (ragdoll == nullptr) return;
    ragdoll->to_world = world_matrix(world_, entity);
    follow_bodies(*ragdoll, *slot.crowd->model, slot.matrices());
  }

 private:
  void bind(const Model* model, Ragdoll& ragdoll) override {
    const auto is_missing = [&](const RagdollBody& body) {
      return body.joint >= model->joint_count();
    };
    if (model == nullptr || model->skeleton_hash() != ragdoll.skeleton_hash ||
        std::ranges::any_of(ragdoll.bodies, is_missing))
      ragdoll.bodies.clear();
  }
};

void exchange_ragdoll(Archive& archive, World& world, Entity entity) {
  Ragdoll ragdoll = archive.saves() ? world.get<Ragdoll>(entity) : Ragdoll{};
  archive(ragdoll.hips, ragdoll.weight, ragdoll.skeleton_hash);
  archive.require(ragdoll.weight >= 0 && ragdoll.weight <= 1);
  archive.list(ragdoll.bodies, [&](RagdollBody& body) {
    archive(body.joint, body.rotation);
    archive.require(approximately(dot(body.rotation, body.rotation), 1, 1e-3F));
  });
  if (archive.loads_onto(entity)) use_system<RagdollPass>(world).put(entity, std::move(ragdoll));
}

Error ragdoll_error(Entity entity, std::string_view cause) {
  return {(describe(entity) + " ").append(cause)};
}

const Ragdoll* find_ragdoll(const World& world, Entity entity) {
  const Ragdoll* ragdoll = world.find<Ragdoll>(entity);
  return ragdoll != nullptr && !ragdoll->bodies.empty() ? ragdoll : nullptr;
}

/// On a server, or straight after a spawn or a load, no update has posed the character.
void pose_if_unposed(CharacterSystem& characters, const CharacterSlot& slot) {
  const Character& character = slot.character();
  if (character.pose_interval == 0 || character.overdue || character.at_rest)
    characters.pose_now(slot);
}

/// How far all of the joints' positions and axes have gone.
float change_between(std::span<const Matrix> from, std::span<const Matrix> to) {
  float sum = 0;
  for (std::size_t joint = 0; joint < from.size(); ++joint) {
    for (int column = 0; column < 4; ++column)
      sum += distance(from[joint].column(column), to[joint].column(column));
  }
  return sum;
}

/// Puts the entity under the hips, turned about +Y so that `animated` lies as they do.
void move_under(World& world, Entity entity, const Matrix& hips, const Matrix& animated) {
  const Matrix to_world = world_matrix(world, entity);
  const Quat turn = rotation_of(hips) * inverse(rotation_of(to_world * animated));
  const Vec3 place{hips.position().x, to_world.position().y, hips.position().z};
  const Matrix to_parent = inverse(parent_matrix(world, entity));
  const Vec3 up = normalize(transform_vector(to_parent, {0, 1, 0})) * turn.y;
  Transform& own =
      world.has<Transform>(entity) ? world.get<Transform>(entity) : world.add<Transform>(entity);
  own.position = transform_point(to_parent, place);
  own.rotation = normalize(normalize(Quat{up.x, up.y, up.z, turn.w}) * own.rotation);
}

}  // namespace

constinit const PassCodec ragdoll_codec = codec_for<Ragdoll>(exchange_ragdoll);

}  // namespace detail

Result<> joint_motions(World& world, Entity entity, std::span<JointMotion> out) {
  using namespace detail;
  const Model* model = model_of(world, entity);
  if (model == nullptr) return ragdoll_error(entity, "has no model");
  if (out.size() < model->joint_count())
    return model->error("has more joints than there is room for their motions");
  auto& characters = *find_system<CharacterSystem>(world);
  const CharacterSlot slot = characters.find(entity);
  pose_if_unposed(characters, slot);
  LookAhead ahead(characters, slot);
  std::array<Vector<Matrix>, 3> poses;
  for (Vector<Matrix>& pose : poses) {
    pose = ahead.matrices();
    ahead.advance();
  }
  // A step key or a loop's seam shows as a leap in one interval alone, and gives no velocity.
  const std::size_t first =
      change_between(poses[0], poses[1]) > 4 * change_between(poses[1], poses[2]) ? 1 : 0;
  const Matrix to_world = world_matrix(world, entity);
  const auto rate = static_cast<float>(1 / velocity_interval);
  for (std::size_t joint = 0; joint < model->joint_count(); ++joint) {
    const Transform from = to_transform(to_world * poses[first][joint]);
    const Transform to = to_transform(to_world * poses[first + 1][joint]);
    const Quat turn = to.rotation * inverse(from.rotation);
    const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1.0F : 1.0F);
    out[joint] = {
        to_transform(to_world * slot.matrices()[joint]), (to.position - from.position) * rate,
        normalize(axis) * (2 * detail::portable::atan2(length(axis), std::abs(turn.w)) * rate)};
  }
  return {};
}

Result<> set_ragdoll(World& world, Entity entity, std::span<const RagdollJoint> joints,
                     float weight) {
  using namespace detail;
  const Model* model = model_of(world, entity);
  if (model == nullptr) return ragdoll_error(entity, "has no model");
  if (joints.empty()) {
    world.remove<Ragdoll>(entity);
    return {};
  }
  if (!std::isfinite(weight)) return ragdoll_error(entity, "needs a finite weight for its ragdoll");
  for (const RagdollJoint& given : joints) {
    if (given.joint >= model->joint_count() ||
        std::ranges::count(joints, given.joint, &RagdollJoint::joint) > 1)
      return model->error("cannot take a ragdoll whose joint " + std::to_string(given.joint) +
                          " is out of range, or comes twice");
    if (!is_finite(given.position) || !std::isfinite(dot(given.rotation, given.rotation)))
      return model->error(std::string("cannot take a ragdoll that is not finite at \"")
                              .append(model->joint_name(given.joint)) +
                          '"');
  }
  use_system<RagdollPass>(world);
  Ragdoll& ragdoll =
      world.has<Ragdoll>(entity) ? world.get<Ragdoll>(entity) : world.add<Ragdoll>(entity);
  ragdoll.bodies.clear();
  for (const RagdollJoint& given : joints)
    ragdoll.bodies.push_back({static_cast<std::uint32_t>(given.joint), normalize(given.rotation)});
  detail::sort(ragdoll.bodies,
               [](const RagdollBody& a, const RagdollBody& b) { return a.joint < b.joint; });
  ragdoll.hips = std::ranges::min_element(joints, {}, &RagdollJoint::joint)->position;
  ragdoll.weight = std::clamp(weight, 0.0F, 1.0F);
  ragdoll.skeleton_hash = model->skeleton_hash();
  return {};
}

bool is_face_up(const World& world, Entity entity, Vec3 forward) {
  using namespace detail;
  const Ragdoll* ragdoll = find_ragdoll(world, entity);
  if (ragdoll == nullptr) return false;
  const CharacterSlot slot = find_system<CharacterSystem>(world)->find(entity);
  const std::size_t hips = ragdoll->bodies.front().joint;
  const Vec3 own = transform_vector(inverse(slot.crowd->rest_matrices[hips]), forward);
  const Vec3 scale = to_transform(world_matrix(world, entity) * slot.matrices()[hips]).scale;
  return transform_vector(to_matrix({{}, ragdoll->bodies.front().rotation, scale}), own).y > 0;
}

Result<> get_up(World& world, Entity entity, double seconds) {
  using namespace detail;
  const Ragdoll* ragdoll = find_ragdoll(world, entity);
  if (ragdoll == nullptr) return ragdoll_error(entity, "is no ragdoll, so it cannot get up");
  if (!(seconds >= time_epsilon && seconds <= 1e4))
    return ragdoll_error(entity, "needs from above 0 to 10,000 seconds to get up");
  const std::size_t hips = ragdoll->bodies.front().joint;
  auto& characters = *find_system<CharacterSystem>(world);
  const CharacterSlot slot = characters.find(entity);
  const Model& model = *slot.crowd->model;
  const Matrix was = world_matrix(world, entity);
  if (!is_finite(was)) return ragdoll_error(entity, "has a transform that is not finite");
  pose_if_unposed(characters, slot);
  allow_inertia(world, slot);
  Inertia& inertia = find_system<InertiaPass>(world)->of(entity);
  inertia.stop();
  inertia.curves.clear();

  LookAhead ahead(characters, slot);
  const Vector<Matrix> animated = ahead.matrices();
  const std::span<Matrix> shown = slot.matrices();
  move_under(world, entity, was * shown[hips], animated[hips]);
  const Matrix carried = inverse(world_matrix(world, entity)) * was;
  const auto is_body = [&](std::size_t joint) {
    return joint >= hips && joint < model.subtree_ends()[hips];
  };
  for (std::size_t joint = 0; joint < shown.size(); ++joint)
    shown[joint] = is_body(joint) ? carried * shown[joint] : animated[joint];
  // An LOD must not interpolate from a pose of the entity's old place.
  if (System* lod = WorldCore::of(world).find(system_id(PassId::lod)))
    static_cast<Pass*>(lod)->edit_pose_now(entity, slot);

  Vector<float> incoming = ahead.local_pose();
  Vector<float> outgoing = incoming;
  LocalPose lying(model, outgoing);
  for (std::size_t joint = hips; is_body(joint); ++joint) {
    const int parent = model.parents()[joint];
    const Transform rest = model.rest(joint);
    const Vec3 growth = lying.joint(joint).scale;
    Matrix relative = parent < 0 ? shown[joint] : inverse(shown[parent]) * shown[joint];
    // Without the clip's own scale, which may mirror, what is left is a plain rotation.
    relative = relative * inverse(to_matrix({.scale = rest.scale + growth}));
    lying.set_joint(joint, {relative.position() - rest.position,
                            inverse(rest.rotation) * rotation_of(relative), growth});
  }
  ahead.advance();
  Vector<float> incoming_next = ahead.local_pose();
  Vector<float> outgoing_next = outgoing;
  inertia.pose.restart(
      model, {{outgoing.data(), outgoing_next.data()}, {incoming.data(), incoming_next.data()}},
      Activity::everything(), {}, seconds);
  world.remove<Ragdoll>(entity);
  return {};
}

}  // namespace animkiln
