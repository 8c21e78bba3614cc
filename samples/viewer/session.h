#pragma once

#include <animkiln/bundle.h>
#include <animkiln/ik.h>
#include <animkiln/spline.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "stage/stage.h"

namespace viewer {

using animkiln::preview::Actor;
using animkiln::preview::Stage;

/// One end of an IK goal.
struct IkHandle {
  std::size_t actor = 0, goal = 0;
  bool is_pole = false;
  auto operator<=>(const IkHandle&) const = default;
};

/// The bundle, the asset that is playing, and what the user has done to it.
class Session {
 public:
  /// Throws if the bundle cannot be read.
  explicit Session(std::string path);

  const animkiln::Bundle& bundle() const { return bundle_; }
  /// All that can be shown, scenes first.
  const std::vector<animkiln::Asset>& assets() const { return assets_; }
  const std::optional<animkiln::Asset>& subject() const { return subject_; }
  /// Never null, but empty where the subject is a curve or could not start.
  Stage& stage() { return *stage_; }
  /// The actors and the crowd.
  std::vector<animkiln::Entity> entities() const;
  /// The last thing that went wrong, or nothing.
  const std::string& problem() const { return problem_; }
  const std::deque<animkiln::preview::Mark>& log() const { return log_; }

  void show(const animkiln::Asset& asset);
  void update(double dt);
  /// Going back plays everything again from the start, with the user's changes.
  void scrub(double time);
  /// Takes up a new bake, if there is one, and keeps what is playing where it is.
  void reload_if_changed();

  /// The crowd follows the first character. A trigger is not set again after a restart.
  void set_parameter(std::size_t actor, const std::string& name, float value,
                     bool is_trigger = false);
  void move_ik(IkHandle handle, animkiln::Vec3 point);
  /// Of the subject, which is a spline.
  void move_spline_point(std::size_t index, animkiln::Vec3 point);
  int crowd_size() const { return static_cast<int>(crowd_.size()); }
  void set_crowd_size(int size);

  bool paused = false;
  bool restarts = true;  ///< When the subject has come to an end.
  float speed = 1;

 private:
  void list_assets();
  void restart();
  void swap_bundle(const animkiln::Bundle& fresh);
  std::optional<std::size_t> first_character() const;

  std::string path_;
  std::tuple<std::int64_t, std::uintmax_t> stamp_;  ///< The file's time and size.
  animkiln::Bundle bundle_;
  animkiln::Bundle playing_;  ///< The same, or else one that holds an edited spline.
  std::vector<animkiln::Asset> assets_;
  std::optional<animkiln::Asset> subject_;
  std::unique_ptr<Stage> stage_ = std::make_unique<Stage>();
  std::vector<animkiln::Entity> crowd_;
  std::map<std::pair<std::size_t, std::string>, float> parameters_;
  std::map<IkHandle, animkiln::Vec3> ik_points_;
  std::deque<animkiln::preview::Mark> log_;
  std::string problem_;
  bool has_end_ = false;
};

}  // namespace viewer
