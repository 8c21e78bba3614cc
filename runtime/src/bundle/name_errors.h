#pragma once

#include <animkiln/entity.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/result.h>

#include <span>
#include <string>
#include <string_view>

// Words for what the API knows only by a hash or a handle.
namespace animkiln::detail {

/// In quotes; or `with the hash 0x...` for a name made at compile time, or long ago.
std::string describe(Name name);

/// Such as "entity 3".
std::string describe(Entity entity);

/// `joint "hnad"; did you mean "hand"?`, for the noun "joint".
std::string describe_unknown(std::string_view noun, Name name,
                             std::span<const std::string_view> known);

/// `purpose` follows the joint's name, as in "to attach to".
Error missing_joint(const Model& model, Name joint, std::string_view purpose);

}  // namespace animkiln::detail
