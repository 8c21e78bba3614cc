#pragma once

#include <memory>
#include <optional>

#include "importers/diagnostics/diagnostics.h"
#include "importers/motion/body.h"
#include "importers/motion/mirror.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {

/// Makes a clip of a model from a source clip and its settings, all but `additive`.
class ClipEditor {
 public:
  ClipEditor(const source::Model& model, const HumanoidRequest& humanoid, Diagnostics& diagnostics);

  source::Clip edit(source::Clip clip, const ClipRequest& settings);
  /// Swaps left and right in the clip's poses.
  void mirror(source::Clip& clip);

 private:
  Place place_of(const Place& place) const { return place_or(place, model_.file); }
  std::optional<Body> body_for(const source::Clip& clip) const;
  double cut(source::Clip& clip, const Placed<TimeRange>& range);
  void add_markers(source::Clip& clip, const ClipRequest& settings);
  std::optional<int> find_joint_or_role(const Placed<std::string>& name) const;
  void close(source::Clip& clip, const Place& place);
  void add_footsteps(source::Clip& clip, const ClipRequest& settings,
                     const std::optional<Body>& body, const Place& place);

  const source::Model& model_;
  Diagnostics& diagnostics_;
  NameIndex joints_;
  std::optional<source::Humanoid> roles_;
  std::optional<source::Pose> reference_;
  bool has_mirrored_ = false;
};

}  // namespace animkiln::importers
