#pragma once

#include <animkiln/value.h>

#include <optional>
#include <string>

#include "importers/definitions/field.h"

namespace animkiln::importers::definitions {

/// A property that a track animates.
struct Target {
  std::string name;
  std::optional<ValueType> type;  ///< Unknown for one that the game registers.
  bool is_angle = false;          ///< Written in degrees, and played in radians.
};

/// Takes a built-in property in any case, and reports a name that looks like a slip for one.
Target read_target(const Field& field);

}  // namespace animkiln::importers::definitions
