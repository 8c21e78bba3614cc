#include "runtime/src/systems/character/passes/planting.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <algorithm>

#include "runtime/src/host/misuse.h"
#include "runtime/src/math/spring.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/passes/chains.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

constexpr Ground no_ground{0, {}};
/// In the model's metres. After a longer move between two poses, nothing is smoothed.
constexpr float shortest_teleport = 5;

struct PlantedFeet {
  FootPlanting settings;
  /// In world space, as the game set it; a zero normal means none.
  std::array<Ground, max_planted_legs> grounds;
  /// The legs that the model has, and where each is in `settings`.
  std::array<Foothold, max_planted_legs> footholds;
  std::array<std::uint8_t, max_planted_legs> slots{};
  std::uint32_t leg_count = 0;
  std::uint32_t pelvis = 0;
  /// For a leg without a ground of its own: a plane with its height at x = z = 0, or a zero normal.
  Ground plane{0, {}};

  // For `smooth`, in world space, since an entity that snaps to each stair takes its model along.
  std::array<DampedSpring, max_planted_legs> foot_heights;
  std::array<Vec3, max_planted_legs> foot_normals;
  DampedSpring pelvis_height;
  Vec3 place;  ///< Of the entity.
  std::uint32_t padding = 0;
  double since_pose = -1;  ///< Seconds; below 0 until they have a value.
  double drop = 0;         ///< Of the pelvis, in model space.
};

/// Moves a height toward its target, and returns how far above that it still is.
float settle(DampedSpring& height, float target, float max_lag, const PlantedFeet& feet) {
  // At this rate a step is four fifths done after `smooth` seconds, and never overshoots.
  const double rate = 3 / std::max(feet.settings.smooth, time_epsilon);
  if (feet.since_pose < 0 || !(std::abs(height.value - target) <= 2 * max_lag)) height = {target};
  height.approach(target, rate, std::max(feet.since_pose, 0.0));
  height.value = std::clamp<double>(height.value, target - max_lag, target + max_lag);
  return static_cast<float>(height.value - target);
}

void smooth_footholds(PlantedFeet& feet, const CharacterSlot& slot, const Matrix& to_world) {
  const FootPlanting& settings = feet.settings;
  const PoseEditor pose(slot.crowd->model->subtree_ends(), slot.matrices());
  const std::span<Foothold> footholds = std::span(feet.footholds).first(feet.leg_count);
  const float scale = std::max(length(to_world.column(1)), 1e-12F);
  const Vec3 last_place = std::exchange(feet.place, to_world.position());
  if (distance(last_place, feet.place) > shortest_teleport * scale) feet.since_pose = -1;
  const auto lag = [&](DampedSpring& spring, Vec3 point) {
    return settle(spring, transform_point(to_world, point).y, settings.max_step * scale, feet) /
           scale;
  };
  const float drop = pelvis_drop(pose, settings, footholds);
  feet.drop = drop + lag(feet.pelvis_height, {0, drop, 0}) * settings.weight;
  const auto kept = static_cast<float>(
      feet.since_pose < 0 ? 0 : std::exp(-2 * feet.since_pose / settings.smooth));
  for (std::size_t i = 0; i < footholds.size(); ++i) {
    Foothold& hold = footholds[i];
    const Vec3 ankle = pose.position(hold.leg[2]);
    // A foot lags below its ground only by as much as the clip has lifted it.
    const float lifted = ankle.y - slot.crowd->rest_matrices[hold.leg[2]].position().y;
    hold.height += std::max(lag(feet.foot_heights[i], {ankle.x, hold.height, ankle.z}),
                            -std::max(lifted, 0.0F));
    hold.normal = normalize(lerp(hold.normal, feet.foot_normals[i], kept), hold.normal);
    feet.foot_normals[i] = hold.normal;
  }
  feet.since_pose = 0;
}

Result<> bind_feet(const Model& model, PlantedFeet& feet) {
  const FootPlanting& settings = feet.settings;
  if (!is_unit_weight(settings.weight))
    return model.error("cannot plant its feet: the weight must be from 0 to 1");
  if (!is_amount(settings.max_step) || !is_amount(settings.max_tilt) ||
      !is_finite(settings.knee_forward) || !(settings.smooth >= 0 && settings.smooth < 1e9)) {
    return model.error("cannot plant its feet: the limits must be finite and not negative");
  }
  const Result<std::uint16_t> pelvis = find_ik_joint(model, settings.pelvis, "pelvis");
  if (!pelvis) return pelvis.error();
  feet.pelvis = *pelvis;
  feet.leg_count = 0;
  for (std::size_t slot = 0; slot < max_planted_legs; ++slot) {
    if (settings.legs[slot] == std::array<Name, 3>{}) continue;
    const Result<Chain> leg = bind_chain(model, settings.legs[slot]);
    if (!leg) return leg.error();
    if (Result<> below = check_below(model, *pelvis, (*leg)[0]); !below) return below;
    feet.footholds[feet.leg_count].leg = *leg;
    feet.slots[feet.leg_count++] = static_cast<std::uint8_t>(slot);
  }
  return feet.leg_count > 0 ? Result<>()
                            : model.error("cannot plant its feet: that needs at least one leg");
}

// A normal goes from world to model space by the transpose of the model's matrix.
Vec3 normal_in_model(const Matrix& to_world, Vec3 normal) {
  return normalize({dot(to_world.column(0), normal), dot(to_world.column(1), normal),
                    dot(to_world.column(2), normal)},
                   {0, 1, 0});
}

void plant_on_footholds(const PlantedFeet& feet, const CharacterSlot& pose) {
  plant({pose.crowd->model->subtree_ends(), pose.matrices()}, feet.settings, feet.pelvis,
        std::span(feet.footholds).first(feet.leg_count),
        feet.settings.smooth > 0 ? std::optional(static_cast<float>(feet.drop)) : std::nullopt);
}

class PlantingPass final : public PassWith<PlantedFeet> {
 public:
  static constexpr SystemId id = system_id(PassId::planting);

  explicit PlantingPass(World& world) : PassWith(world) {}

  void edit_model_poses(double dt) override;
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    PlantedFeet* feet = states_.find(entity);
    if (feet == nullptr || feet->settings.weight == 0) return;
    find_footholds(entity, *feet, slot);
    plant_on_footholds(*feet, slot);
  }

  GroundQuery ground_query = nullptr;
  void* ground_context = nullptr;

 private:
  void bind(const Model* model, PlantedFeet& feet) override {
    if (model == nullptr || !bind_feet(*model, feet)) feet.leg_count = 0;
  }

  std::optional<Ground> ground_below(Entity entity, const PlantedFeet& feet, std::size_t leg,
                                     Vec3 ankle) const;
  void find_footholds(Entity entity, PlantedFeet& feet, const CharacterSlot& slot) const;
};

void PlantingPass::edit_model_poses(double dt) {
  for (std::size_t row = 0; row < states_.size(); ++row) {
    const Entity entity = states_.entities()[row];
    PlantedFeet& feet = states_.components()[row];
    const CharacterSlot pose = fresh_pose(entity);
    feet.since_pose = feet.since_pose < 0 || feet.settings.weight == 0 ? -1 : feet.since_pose + dt;
    if (pose && feet.settings.weight > 0) find_footholds(entity, feet, pose);
  }
  in_parallel("animkiln: foot planting task", states_.size(),
              [&](std::size_t begin, std::size_t end) {
                for (std::size_t row = begin; row < end; ++row) {
                  const PlantedFeet& feet = states_.components()[row];
                  const CharacterSlot pose = fresh_pose(states_.entities()[row]);
                  if (!pose || feet.settings.weight == 0) continue;
                  plant_on_footholds(feet, pose);
                }
              });
}

std::optional<Ground> PlantingPass::ground_below(Entity entity, const PlantedFeet& feet,
                                                 std::size_t leg, Vec3 ankle) const {
  if (feet.grounds[leg].normal != Vec3{}) return feet.grounds[leg];
  if (const auto [height, normal] = feet.plane; normal != Vec3{}) {
    return Ground{height - (normal.x * ankle.x + normal.z * ankle.z) / normal.y, normal};
  }
  return ground_query != nullptr ? ground_query(ground_context, entity, ankle) : std::nullopt;
}

void PlantingPass::find_footholds(Entity entity, PlantedFeet& feet,
                                  const CharacterSlot& slot) const {
  const std::span<const Matrix> pose = slot.matrices();
  bool grounded = false;
  const Matrix to_world = world_matrix(world_, entity);
  const Matrix to_model = inverse(to_world);
  for (std::size_t i = 0; i < feet.leg_count; ++i) {
    Foothold& hold = feet.footholds[i];
    hold = {hold.leg};
    const Vec3 ankle = transform_point(to_world, pose[hold.leg[2]].position());
    const std::optional<Ground> ground = ground_below(entity, feet, feet.slots[i], ankle);
    if (!ground) continue;
    const float height = transform_point(to_model, {ankle.x, ground->height, ankle.z}).y;
    const Vec3 normal = normal_in_model(to_world, ground->normal);
    if (!std::isfinite(height) || !is_finite(normal)) continue;
    hold = {hold.leg, 0, height, normal};
    grounded = true;
  }
  if (!grounded || feet.settings.smooth == 0) feet.since_pose = -1;
  feet.drop = 0;
  if (feet.settings.smooth > 0 && is_finite(to_world)) smooth_footholds(feet, slot, to_world);
}

void exchange_planting(Archive& archive, World& world, Entity entity) {
  PlantedFeet feet = archive.saves() ? world.get<PlantedFeet>(entity) : PlantedFeet{};
  FootPlanting& settings = feet.settings;
  archive(settings.pelvis, settings.max_step, settings.max_tilt, settings.weight,
          settings.knee_forward, settings.smooth, feet.plane.height, feet.plane.normal,
          feet.since_pose, feet.pelvis_height.value, feet.pelvis_height.velocity);
  if (settings.smooth > 0) archive(feet.place);
  for (std::size_t leg = 0, used = 0; leg < max_planted_legs; ++leg) {
    feet.grounds[leg] = archive.saves() ? feet.grounds[leg] : no_ground;
    if (!archive.flag(settings.legs[leg] != std::array<Name, 3>{})) continue;
    archive(settings.legs[leg], feet.grounds[leg].height, feet.grounds[leg].normal,
            feet.foot_heights[used].value, feet.foot_heights[used].velocity,
            feet.foot_normals[used]);
    ++used;
  }
  if (!archive.loads_onto(entity)) return;
  use_system<PlantingPass>(world).put(entity, feet);
}

}  // namespace

constinit const PassCodec planting_codec = codec_for<PlantedFeet>(exchange_planting);

}  // namespace detail

Result<> check_ik(const Model& model, const FootPlanting& planting) {
  detail::PlantedFeet feet{planting};
  return detail::bind_feet(model, feet);
}

Result<> plant_feet(World& world, Entity entity, const FootPlanting& planting) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return detail::ik_without_model(entity, planting.pelvis);
  detail::PlantedFeet feet{planting};
  feet.grounds.fill(detail::no_ground);
  if (const detail::PlantedFeet* old = world.find<detail::PlantedFeet>(entity)) {
    feet.grounds = old->grounds;
    feet.plane = old->plane;
    if (old->settings.legs == planting.legs) {
      feet = *old;
      feet.settings = planting;
    }
  }
  if (Result<> bound = detail::bind_feet(*model, feet); !bound) return bound;
  detail::use_system<detail::PlantingPass>(world);
  world.add<detail::PlantedFeet>(entity, feet);
  return {};
}

void stop_planting_feet(World& world, Entity entity) {
  if (detail::expect_alive(world, entity, "stop_planting_feet"))
    world.remove<detail::PlantedFeet>(entity);
}

void set_ground_query(World& world, GroundQuery query, void* context) {
  auto& system = detail::use_system<detail::PlantingPass>(world);
  system.ground_query = query;
  system.ground_context = context;
}

void set_ground(World& world, Entity entity, std::size_t leg, std::optional<Ground> ground) {
  detail::PlantedFeet* feet = world.find<detail::PlantedFeet>(entity);
  if (feet == nullptr) return detail::report_missing(world, entity, "set_ground", "planted feet");
  const bool finite = !ground || (std::isfinite(ground->height) && is_finite(ground->normal));
  if (!detail::expect_argument(leg < max_planted_legs && finite, "set_ground")) return;
  feet->grounds[leg] =
      ground ? Ground{ground->height, normalize(ground->normal, {0, 1, 0})} : detail::no_ground;
}

void detail::set_ground_plane(World& world, Entity entity, Ground plane) {
  if (detail::PlantedFeet* feet = world.find<detail::PlantedFeet>(entity)) feet->plane = plane;
}

}  // namespace animkiln
