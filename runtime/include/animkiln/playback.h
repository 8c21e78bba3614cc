#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace animkiln {

/// A time this near, in seconds, counts as reached.
inline constexpr double time_epsilon = 1e-6;

enum class LoopMode : std::uint8_t { once, loop, ping_pong };

/// How to start anything that plays. Times are in seconds.
struct PlayOptions {
  double fade = 0;                 ///< From what was playing; linear, and not scaled by any speed.
  float speed = 1;                 ///< 0 pauses. Below 0 plays backwards, from the end.
  std::optional<LoopMode> loop{};  ///< In place of the asset's own.
  std::optional<double> time{};    ///< Where in the asset to start.
  double delay = 0;                ///< How far into the coming updates it starts.
  // The rest are for characters.
  /// Over `fade`, lets the pose's difference from the new one die away, in place of mixing the two.
  bool inertial = false;
  /// Starts in step with what was playing: by the markers that both have, or else by phase.
  bool sync = false;
  bool mute_outgoing = false;  ///< What fades out fires no more events.
};

/// A named time in a clip.
struct ClipEvent {
  double time = 0;
  std::string_view name{};
  std::optional<float> value{};
  std::string_view text{};
};

}  // namespace animkiln
