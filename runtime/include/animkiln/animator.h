#pragma once

#include <animkiln/clip.h>
#include <animkiln/graph.h>
#include <animkiln/name.h>
#include <animkiln/playback.h>
#include <animkiln/world.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace animkiln {

inline constexpr std::size_t max_layers = 16;

/// Where a layer's rotations are mixed with those below it.
enum class LayerSpace : std::uint8_t {
  local,
  model,  ///< Rotations mix in model space, so a chest aims ahead however the hips turn.
};

struct LayerOptions {
  Name mask{};       ///< One of the model's. Without one, the layer covers every joint.
  float weight = 1;  ///< From 0 to 1.
  LayerSpace space = LayerSpace::local;
  /// A clip that plays once loses its weight over this many of its last seconds, and is cleared.
  double fade_out = 0;
};

enum class RootMotionMode : std::uint8_t {
  apply,   ///< Moves the entity's `Transform`.
  report,  ///< Leaves it for the game's physics, in `Animator::root_motion`.
};

struct ClipWeight {
  std::string_view clip{};
  float weight = 0;
};

/// A named curve of the clips that play, and its mixed value.
struct CurveValue {
  std::string_view name{};
  float value = 0;
};

/// A sound that a clip is playing. It is listed from its start until its clip ends or loses all
/// weight; in a loop, until it starts over. Its strings last until the next update.
struct Voice {
  Entity entity{};
  std::uint64_t id = 0;  ///< The same in each update for as long as it sounds.
  std::string_view sound{};
  std::string_view clip{};
  double time = 0;  ///< Seconds into the sound.
  float rate = 1;   ///< Seconds of sound to a second of the world.
  float gain = 1;   ///< The sound's own, times its clip's weight.
};

/// The sounds that play at the end of the last update, for the game's own mixer.
ANIMKILN_API std::span<const Voice> voices(const World& world);

/// Plays a character that `spawn_model` made. It is a handle: copies drive the same character, and
/// one whose entity has gone does nothing. Numbers that are not finite are refused or ignored.
class ANIMKILN_API Animator {
 public:
  Animator() = default;

  /// Plays a `Clip`, a `Blend`, a `Matcher` or a `Controller`, from any bundle, below the layers.
  /// Fails, and changes nothing, if a clip that it needs is missing or was baked for another
  /// skeleton.
  Result<> play(const Asset& asset, const PlayOptions& options = {});
  /// Plays a node of `graph()` as it stands. `speed`, `loop` and `time` are not used.
  Result<> play(Node node, const PlayOptions& options = {});
  /// Holds the pose as it is, layers and all. The next `play` does not fade.
  void stop();
  /// False before the first `play`, after `stop`, and once a clip has finished.
  bool playing() const;

  /// These act on what was played last, as `Graph`'s functions of the same names do.
  void seek(double time);
  double time() const;
  void set_phase(double phase);
  double phase() const;
  std::string_view state() const;
  Result<> set_state(Name state, const PlayOptions& options = {});

  /// Scales time for the whole character, on top of each `PlayOptions::speed`.
  void set_speed(float speed);
  float speed() const;

  /// Sets a parameter for all of the character's blends and controllers. True is 1.
  void set(Name parameter, float value);
  /// Sets a trigger, which stays set until a transition spends it.
  void trigger(Name parameter) { set(parameter, 1); }
  /// 0 if it was never set.
  float parameter(Name parameter) const;

  /// Each clip's share of the pose below the layers, in the order first met. The shares sum to 1.
  std::vector<ClipWeight> weights() const;
  /// One clip's share; 0 if it does not play.
  float weight(Name clip) const;

  /// Whether a clip that has weight, and is not fading out, is in this window. Layers count.
  bool in_window(Name window) const;
  /// All that are open, each once.
  std::vector<std::string_view> windows() const;

  /// A curve of the clips that play, mixed as morph weights are. It needs no pose. Call these two
  /// from one thread at a time.
  float curve(Name name) const;
  std::vector<CurveValue> curves() const;

  /// Plays on a layer, from 0 up to `max_layers`; higher ones lie over lower ones. Additive clips
  /// add, and others override. On an unused layer, `fade` brings it in over what is below.
  Result<> play_layer(std::size_t layer, const Asset& asset, const LayerOptions& how = {},
                      const PlayOptions& options = {});
  Result<> play_layer(std::size_t layer, Node node, const LayerOptions& how = {},
                      const PlayOptions& options = {});
  /// Clamped to between 0 and 1. Does nothing on an unused layer.
  void set_layer_weight(std::size_t layer, float weight);
  /// Takes a layer's motion away, over `fade` seconds.
  void clear_layer(std::size_t layer, double fade = 0);

  /// Takes effect from the next update. A new character has `apply`.
  void set_root_motion_mode(RootMotionMode mode);
  /// The change of the last update, in the entity's own space as that update began.
  RootMotion root_motion() const;

  /// Poses the character in one of every `updates`, or with 0 never. Clocks, events, sounds and
  /// root motion go on all the same. Characters take turns, so that the cost is even.
  void set_pose_interval(std::uint16_t updates);

  /// The nodes behind these calls, to inspect or to change.
  Graph graph() const { return {system_, entity_}; }
  /// The node that was played last, below the layers or on one.
  Node node() const;
  Node layer_node(std::size_t layer) const;

 private:
  friend class detail::CharacterSystem;
  Animator(detail::CharacterSystem* system, Entity entity) : system_(system), entity_(entity) {}

  detail::CharacterSystem* system_ = nullptr;
  Entity entity_;
};

}  // namespace animkiln
