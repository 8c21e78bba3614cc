#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

namespace {

template <class Body>
AkStatus with_goal(AkWorld world, AkEntity entity, const AkIkGoal* given, Body body) {
  return with_character(world, entity, [&](World& w, Entity e) {
    if (given == nullptr) return null_pointer();
    return with_options(given, ak_ik_goal_defaults, [&](const AkIkGoal& c) {
      if (c.kind > ak_ik_upright_look_at) return out_of_range("the goal's kind");
      if (is_stale(w, c.target_entity) || is_stale(w, c.pole_entity)) return stale_entity();
      const IkGoal goal{{text(c.joints[0]), text(c.joints[1]), text(c.joints[2])},
                        static_cast<IkGoal::Kind>(c.kind),
                        {from_c(c.target_entity), from_c(c.target)},
                        {from_c(c.pole_entity), from_c(c.pole)},
                        from_c(c.forward),
                        c.limit,
                        c.weight};
      return run(body, w, e, goal);
    });
  });
}

}  // namespace

AkStatus ak_ik_goal_defaults(AkIkGoal* goal, size_t size) {
  return give_defaults(goal, size, {.forward = to_c(IkGoal().forward), .weight = 1});
}

AkStatus ak_foot_planting_defaults(AkFootPlanting* planting, size_t size) {
  const FootPlanting usual;
  return give_defaults(planting, size,
                       {.max_step = usual.max_step,
                        .max_tilt = usual.max_tilt,
                        .weight = usual.weight,
                        .knee_forward = to_c(usual.knee_forward)});
}

AkStatus ak_add_ik(AkWorld world, AkEntity entity, const AkIkGoal* goal, uint32_t* index) {
  return with_goal(world, entity, goal, [&](World& w, Entity e, const IkGoal& chosen) {
    Result<size_t> added = add_ik(w, e, chosen);
    if (added && index != nullptr) *index = static_cast<uint32_t>(*added);
    return added;
  });
}

AkStatus ak_set_ik(AkWorld world, AkEntity entity, uint32_t index, const AkIkGoal* goal) {
  return with_goal(world, entity, goal, [&](World& w, Entity e, const IkGoal& chosen) {
    return set_ik(w, e, index, chosen);
  });
}

AkStatus ak_remove_ik(AkWorld world, AkEntity entity, uint32_t index) {
  return with_character(world, entity, [&](World& w, Entity e) -> AkStatus {
    if (index >= ik_goals(w, e).size()) return out_of_range("the goal's index");
    remove_ik(w, e, index);
    return ak_ok;
  });
}

AkStatus ak_plant_feet(AkWorld world, AkEntity entity, const AkFootPlanting* planting) {
  return with_character(world, entity, [&](World& w, Entity e) {
    return with_options(planting, ak_foot_planting_defaults, [&](const AkFootPlanting& c) {
      if (c.legs == nullptr) return null_pointer();
      if (c.leg_count > max_planted_legs) return out_of_range("the count of legs");
      FootPlanting chosen{text(c.pelvis),         {},      c.max_step, c.max_tilt, c.weight,
                          from_c(c.knee_forward), c.smooth};
      for (uint32_t i = 0; i < 3 * c.leg_count; ++i) chosen.legs[i / 3][i % 3] = text(c.legs[i]);
      return status_of(plant_feet(w, e, chosen));
    });
  });
}

AkStatus ak_stop_planting_feet(AkWorld world, AkEntity entity) {
  return with_character(world, entity, [](World& w, Entity e) { stop_planting_feet(w, e); });
}

AkStatus ak_set_ground(AkWorld world, AkEntity entity, uint32_t leg, float height,
                       const AkVec3* normal) {
  return with_character(world, entity, [&](World& w, Entity e) {
    if (leg >= max_planted_legs) return out_of_range("the leg");
    if (normal != nullptr && !(std::isfinite(height) && is_finite(from_c(*normal))))
      return not_finite();
    set_ground(w, e, leg,
               normal != nullptr ? std::optional(Ground{height, from_c(*normal)}) : std::nullopt);
    return AkStatus{ak_ok};
  });
}
