#include "importers/humanoid/role_order.h"

namespace animkiln::importers::humanoid {
namespace {

using source::Limb;
using source::Role;
using source::Trunk;

std::optional<Role> parent_role(Role role) {
  if (role.index == 0) return std::nullopt;
  if (role.index < Role::trunk_count) return Role(role.index - 1);
  const int limb = (role.index - Role::trunk_count) % Role::limb_count;
  const int past_hand = limb - static_cast<int>(Limb::hand);
  if (limb == static_cast<int>(Limb::eye)) return Trunk::head;
  if (limb == static_cast<int>(Limb::upper_leg)) return Trunk::hips;
  // Not the chest: the arms may branch off below it.
  if (limb == static_cast<int>(Limb::shoulder)) return Trunk::spine;
  if (past_hand > 0 && past_hand % 3 == 1) return Role(role.index - past_hand);
  return Role(role.index - 1);
}

bool must_be_above(Role upper, Role lower) {
  for (auto role = parent_role(lower); role; role = parent_role(*role)) {
    if (role->index == upper.index) return true;
  }
  return false;
}

}  // namespace

std::optional<Role> role_above(const source::Humanoid& roles, Role role) {
  std::optional<Role> above = parent_role(role);
  while (above && roles[*above] < 0) above = parent_role(*above);
  return above;
}

void offer_role(const Skeleton& skeleton, Role role, int joint, source::Humanoid& roles) {
  if (joint < 0 || roles[role] >= 0) return;
  for (int number = 0; number < Role::count; ++number) {
    const Role other(number);
    if (roles[other] < 0) continue;
    if (roles[other] == joint ||
        (must_be_above(other, role) && !skeleton.is_above(roles[other], joint)) ||
        (must_be_above(role, other) && !skeleton.is_above(joint, roles[other]))) {
      return;
    }
  }
  roles[role] = joint;
}

}  // namespace animkiln::importers::humanoid
