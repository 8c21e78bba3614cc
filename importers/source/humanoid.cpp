#include "importers/source/humanoid.h"

namespace animkiln::source {
namespace {

constexpr std::array<std::string_view, Role::trunk_count> trunk_names = {
    "hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};

constexpr std::array<std::string_view, Role::limb_count> limb_names = {"Eye",
                                                                       "UpperLeg",
                                                                       "LowerLeg",
                                                                       "Foot",
                                                                       "Toes",
                                                                       "Shoulder",
                                                                       "UpperArm",
                                                                       "LowerArm",
                                                                       "Hand",
                                                                       "ThumbMetacarpal",
                                                                       "ThumbProximal",
                                                                       "ThumbDistal",
                                                                       "IndexProximal",
                                                                       "IndexIntermediate",
                                                                       "IndexDistal",
                                                                       "MiddleProximal",
                                                                       "MiddleIntermediate",
                                                                       "MiddleDistal",
                                                                       "RingProximal",
                                                                       "RingIntermediate",
                                                                       "RingDistal",
                                                                       "LittleProximal",
                                                                       "LittleIntermediate",
                                                                       "LittleDistal"};

}  // namespace

std::string Role::name() const {
  if (index < trunk_count) return std::string(trunk_names[index]);
  const int limb = index - trunk_count;
  return (limb < limb_count ? "left" : "right") + std::string(limb_names[limb % limb_count]);
}

std::optional<Role> Role::named(std::string_view name) {
  for (int number = 0; number < count; ++number) {
    if (Role(number).name() == name) return Role(number);
  }
  return std::nullopt;
}

bool Role::is_required() const {
  if (index < trunk_count) {
    const auto part = static_cast<Trunk>(index);
    return part == Trunk::hips || part == Trunk::spine || part == Trunk::head;
  }
  const auto part = static_cast<Limb>((index - trunk_count) % limb_count);
  return (part >= Limb::upper_leg && part <= Limb::foot) ||
         (part >= Limb::upper_arm && part <= Limb::hand);
}

}  // namespace animkiln::source
