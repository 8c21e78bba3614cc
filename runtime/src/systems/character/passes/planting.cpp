#include "runtime/src/systems/character/passes/planting.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <algorithm>

#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/character/passes/chains.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

constexpr Ground no_ground{0, {}};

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
};

Result<> bind_feet(const Model& model, PlantedFeet& feet) {
  const FootPlanting& settings = feet.settings;
  if (!is_unit_weight(settings.weight))
    return model.error("cannot plant its feet: the weight must be from 0 to 1");
  if (!is_amount(settings.max_step) || !is_amount(settings.max_tilt) ||
      !is_finite(settings.knee_forward)) {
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
        std::span(feet.footholds).first(feet.leg_count));
}

class PlantingPass final : public PassWith<PlantedFeet> {
 public:
  static constexpr SystemId id = system_id(PassId::planting);

  explicit PlantingPass(World& world) : PassWith(world) {}

  void edit_model_poses(double dt) override;
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    PlantedFeet* feet = states_.find(entity);
    if (feet == nullptr || feet->settings.weight == 0) return;
    find_footholds(entity, *feet, slot.matrices());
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
  void find_footholds(Entity entity, PlantedFeet& feet, std::span<const Matrix> pose) const;
};

void PlantingPass::edit_model_poses(double /*dt*/) {
  for (std::size_t row = 0; row < states_.size(); ++row) {
    const Entity entity = states_.entities()[row];
    PlantedFeet& feet = states_.components()[row];
    const CharacterSlot pose = fresh_pose(entity);
    if (pose && feet.settings.weight > 0) find_footholds(entity, feet, pose.matrices());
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
                                  std::span<const Matrix> pose) const {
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
    if (std::isfinite(height) && is_finite(normal)) hold = {hold.leg, 0, height, normal};
  }
}

}  // namespace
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
