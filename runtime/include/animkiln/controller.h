#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/playback.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace animkiln {

/// The most parameters, states or transitions that one controller may hold.
inline constexpr std::size_t max_controller_items = 4096;

enum class ParameterType : std::uint8_t { number, boolean, trigger };

struct ControllerParameter {
  std::string name{};
  ParameterType type = ParameterType::number;
  float value = 0;  ///< Until the game sets it. True is 1.
};

struct ControllerState {
  std::string name{};
  std::string play{};  ///< A clip or a blend. With none, what is below a layer shows.
  float speed = 1;
  std::optional<LoopMode> loop{};  ///< In place of a clip's own.
  std::string speed_parameter{};   ///< A parameter that multiplies `speed`.
  std::string on_enter{};          ///< The names of events, which fire as a transition starts.
  std::string on_exit{};
};

enum class Comparison : std::uint8_t { triggered, above, below, is };

struct Condition {
  std::string parameter{};
  Comparison test = Comparison::triggered;
  float value = 0;
  std::optional<double> within{};  ///< A trigger counts only this many seconds after it was set.
};

struct Transition {
  std::string from{};  ///< "*" is any state but `to`.
  std::string to{};
  std::vector<Condition> when{};  ///< All must hold.
  /// In cycles of the state that it leaves. A looping state offers that time in each cycle, and
  /// one that plays once offers it from then on.
  std::optional<double> exit_time{};
  double fade = 0;        ///< In seconds.
  std::string during{};   ///< It waits until this window of the state that it leaves is open.
  bool inertial = false;  ///< These three are as in `PlayOptions`.
  bool sync = false;
  bool mute_outgoing = false;
};

struct ControllerDesc {
  std::vector<ControllerParameter> parameters{};
  std::vector<ControllerState> states{};
  std::string start{};                    ///< The first state, if empty.
  std::vector<Transition> transitions{};  ///< Tried in this order.
  std::string model{};                    ///< As in `BlendDesc`.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const ControllerDesc& desc);

/// A state machine whose states play clips and blends.
class ANIMKILN_API Controller : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("CTRL");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Controller> from(const Asset& asset);

  /// A copy of all that it holds, with `start` filled in: for tools, or to make a variant.
  ControllerDesc describe() const;

 private:
  explicit Controller(const Asset& asset) : Asset(asset) {}
};

}  // namespace animkiln
