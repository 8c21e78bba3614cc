#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/entity.h>
#include <animkiln/follower.h>
#include <animkiln/playback.h>
#include <animkiln/tween.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln {

class World;

/// Both count the steps of the sequences that a sequence plays, too.
inline constexpr std::size_t max_sequence_steps = 16384;
inline constexpr std::size_t max_sequence_depth = 32;

/// Bundles store these numbers, so a new type goes last.
enum class StepType : std::uint8_t {
  wait,
  event,
  follow,
  tween,
  play,
  burst,
  destroy,   ///< Takes along what the entity's scene attached to it.
  parallel,  ///< Starts its steps together, and ends with the last of them.
  steps,     ///< Runs its steps in turn: a branch of a `parallel`.
};

/// Its key in definitions, such as "follow".
ANIMKILN_API std::string_view type_name(StepType type);

/// A follow, tween or play that loops is set going, and the sequence goes straight on.
struct Step {
  StepType type = StepType::wait;
  std::string name{};  ///< Of the event, of what is played, or of the particle effect.
  /// Of a wait, in seconds. For a play it takes the place of the clip's own length.
  std::optional<double> duration{};
  std::optional<float> value{};          ///< An event's.
  std::optional<std::uint32_t> count{};  ///< A burst's particles; by default the effect's own.
  FollowDesc follow{};
  TweenDesc tween{};
  PlayOptions play{};
  std::vector<Step> steps{};
};

/// For sequences built in code: `{.steps = {step::wait(0.5), step::event("hit")}}`.
namespace step {
ANIMKILN_API Step wait(double seconds);
ANIMKILN_API Step event(std::string name, std::optional<float> value = {});
ANIMKILN_API Step follow(std::string spline, const FollowOptions& options = {});
ANIMKILN_API Step tween(const TweenDesc& tween);
ANIMKILN_API Step play(std::string name, const PlayOptions& options = {});
ANIMKILN_API Step burst(std::string effect, std::optional<std::uint32_t> count = {});
ANIMKILN_API Step destroy();
ANIMKILN_API Step parallel(std::vector<Step> steps);
ANIMKILN_API Step in_turn(std::vector<Step> steps);
}  // namespace step

struct SequenceDesc {
  std::vector<Step> steps{};
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const SequenceDesc& desc);

/// Steps that run in turn on one entity. A step's spare time goes to the next.
class ANIMKILN_API Sequence : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("SEQU");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Sequence> from(const Asset& asset);

  /// A copy of all that it holds: for tools, or to make a variant.
  SequenceDesc describe() const;

 private:
  explicit Sequence(const Asset& asset) : Asset(asset) {}
};

struct SequenceOptions {
  /// They take the place of the source and the target that a follow step names. A step that names
  /// neither gets both.
  Entity source{};
  Entity target{};
  float speed = 1;   ///< 0 pauses. A sequence does not run backwards.
  double delay = 0;  ///< In seconds.
  /// For its splines' `random`. By default each run gets one of its own.
  std::optional<std::uint64_t> seed{};
};

/// Starts a sequence in place of any that the entity runs. At its end it reports `finished` under
/// its name. Fails on a stale entity, a bad option, or a step that names an asset which neither the
/// entity's model nor the sequence's bundle has.
ANIMKILN_API Result<> run_sequence(World& world, Entity entity, const Sequence& sequence,
                                   const SequenceOptions& options = {});

/// No further step starts. The follower, tweens and clips that it has started go on.
ANIMKILN_API void stop_sequence(World& world, Entity entity);

/// The seconds of its sequence that have passed. Nothing if the entity runs none.
ANIMKILN_API std::optional<double> sequence_time(const World& world, Entity entity);

/// `failed` comes after the `start` of a step that could not do its work; the sequence goes on.
enum class StepPhase : std::uint8_t { start, end, failed };

/// Its strings last until the next update.
struct StepTrace {
  Entity entity{};
  std::string_view sequence{};
  std::uint32_t step = 0;   ///< Counts every step in the order written, from 0.
  std::uint32_t depth = 0;  ///< How many steps it lies within.
  StepType type = StepType::wait;
  StepPhase phase = StepPhase::start;
  std::string_view name{};  ///< Of the step's event, spline, clip, effect or type of tween.
  double time = 0;          ///< The exact time, on the scale of `World::time`.
};

/// Turns tracing on or off for the whole world. It starts off.
ANIMKILN_API void trace_sequences(World& world, bool enabled = true);
/// The last update's, entity by entity and then in order of time.
ANIMKILN_API std::span<const StepTrace> sequence_trace(const World& world);

}  // namespace animkiln
