#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <string>
#include <string_view>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "tests/support/near.h"

namespace animkiln::test {

/// A model as it was read or prepared, and all that was reported about it.
struct LoadedModel {
  std::optional<source::Model> result;
  importers::Diagnostics diagnostics;

  /// Ends the test if there is none.
  const source::Model& model() const;
  /// Every diagnostic's code, with spaces between.
  doctest::String codes() const;
  /// Every diagnostic as it is printed.
  doctest::String text() const;
  /// The joints' names, with spaces between.
  doctest::String joint_names() const;
  doctest::String clip_names() const;

  const source::Clip& clip(std::string_view name) const;
  source::Pose pose(double time, std::size_t clip = 0) const;
  /// A joint relative to its parent.
  Transform local(std::size_t joint, double time, std::size_t clip = 0) const;
  /// A joint in model space.
  Matrix matrix(std::size_t joint, double time, std::size_t clip = 0) const;
};

LoadedModel load_path(const std::string& path, bool allow_outside = false);
/// Reads bytes as a file of that name.
LoadedModel load_bytes(std::string_view bytes, std::string_view name = "model.gltf");

}  // namespace animkiln::test
