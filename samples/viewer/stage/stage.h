#pragma once

#include <animkiln/blend.h>
#include <animkiln/bundle.h>
#include <animkiln/ik.h>
#include <animkiln/world.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bitmap.h"

namespace animkiln::preview {

struct Actor {
  std::string name;
  Entity entity;
  std::optional<Ground> ground;  ///< The plane that a scene plants its feet on.
};

struct Mark {
  double time = 0;  ///< On the stage's clock.
  Actor actor;      ///< Empty for an entity that is none of the stage's own.
  std::string name;
  EventType type = EventType::event;
  bool is_ending = false;  ///< Something has finished, and no state machine goes on from there.
};

/// A world in which one asset plays, with whatever that asset needs round it to be seen.
class Stage {
 public:
  /// Takes a model, anything that plays, a spline, an effect, a trail or a scene. What needs a
  /// model gets `model`, or else the first of its bundle that can play it.
  static Result<std::unique_ptr<Stage>> make(const Asset& subject,
                                             const std::optional<Model>& model = {});

  World& world() { return world_; }
  Bitmaps& bitmaps() { return bitmaps_; }
  /// The picture that a sprite or an effect names, if the subject's bundle holds it.
  std::shared_ptr<const Bitmap> sheet(Name image);
  /// Some may have been destroyed.
  const std::vector<Actor>& actors() const { return actors_; }
  /// The properties that stand in for a game's own.
  const std::vector<std::string>& properties() const { return properties_; }
  /// How long it takes to see all that the subject does, in seconds.
  double duration() const { return duration_; }
  /// Whether it is then back where it began.
  bool repeats() const { return repeats_; }

  /// Runs the world on to a time, in updates of a sixtieth of a second at most.
  void advance_to(double time);
  double time() const { return time_; }
  /// Runs a scene or a sequence for a while, and lengthens `duration` to its last ending.
  void find_ending();
  /// The events so far. The caller may clear them.
  std::vector<Mark>& marks() { return marks_; }

 private:
  Result<> set_up(const Asset& subject, const std::optional<Model>& model);
  Result<> set_scene(const Asset& subject);
  Result<> set_effect(const Asset& subject, Entity entity);
  Result<> set_sprite_or_properties(const Asset& subject);
  Result<> set_character(const Asset& subject, const std::optional<Model>& model);
  Entity add_actor(const Asset& subject);
  void last_for(double duration, LoopMode loop);
  void update(double dt);

  World world_;
  std::optional<Bundle> bundle_;
  Bitmaps bitmaps_;
  std::vector<Actor> actors_;
  std::vector<std::string> properties_;
  std::vector<Mark> marks_;
  Entity circling_;  ///< Led round a circle, for an effect that shows only in motion.
  double time_ = 0;
  double duration_ = 3;
  bool repeats_ = false;
};

}  // namespace animkiln::preview
