#pragma once

#include <animkiln/ik.h>

#include <cmath>

#include "runtime/src/ik/pose_edits.h"

// Finding and checking the joints of IK goals and planted legs.
namespace animkiln::detail {

inline bool is_unit_weight(float weight) { return weight >= 0 && weight <= 1; }
inline bool is_amount(float value) { return value >= 0 && std::isfinite(value); }

Error ik_without_model(Entity entity, Name joint);

/// `role` names the joint's part in the error.
Result<std::uint16_t> find_ik_joint(const Model& model, Name name, std::string_view role);
Result<> check_below(const Model& model, std::size_t upper, std::size_t lower);
Result<Chain> bind_chain(const Model& model, const std::array<Name, 3>& names);

}  // namespace animkiln::detail
