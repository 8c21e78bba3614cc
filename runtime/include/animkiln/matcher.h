#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/math.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Motion matching. A matcher plays like a blend, and its parameters say where the character is to
// go.
namespace animkiln {

/// Frames a second in a matcher's index.
inline constexpr double matcher_rate = 30;
inline constexpr std::size_t max_matcher_frames = 1 << 20;
inline constexpr std::size_t max_matcher_takes = 4096;
inline constexpr std::size_t max_matcher_tags = 32;

/// Where a character is, and which way it faces, 1/3, 2/3 and 1 s from now. Heights are ignored.
struct Trajectory {
  std::array<Vec3, 3> offsets{};  ///< From where it stands, in metres.
  std::array<Vec3, 3> facings{};  ///< Directions.
};

/// One frame of a take, in the model space of that moment, with root motion counted in velocities.
struct MatcherFrame {
  Trajectory future{};
  std::array<Vec3, 2> ankles{};  ///< Left, then right.
  std::array<Vec3, 2> ankle_velocities{};
  Vec3 hip_velocity{};
  std::array<bool, 2> contacts{};
  bool may_be_chosen = true;
  std::uint32_t tags = 0;  ///< A bit for each of `MatcherDesc::tags`.
};

/// A clip that a matcher may play, by its name, and what is known of each of its frames.
struct MatcherTake {
  std::string clip{};
  std::vector<MatcherFrame> frames{};  ///< From the clip's start, at `matcher_rate`.
};

/// The baker makes this from a model's clips.
struct MatcherDesc {
  std::vector<MatcherTake> takes{};
  std::string model{};  ///< As in `BlendDesc`.
  /// The parameters for the wanted velocity along the world's X and Z, in m/s.
  std::array<std::string, 2> velocity{};
  /// Those for the direction to face. While they are 0, the character faces its travel.
  std::array<std::string, 2> facing{};
  /// Each is a parameter: above 0 only its frames are chosen, at 0 only the others, below 0 either.
  std::vector<std::string> tags{};
  /// Each leg's hip, knee, ankle and toe. Without them, feet are not locked.
  std::array<std::array<Name, 4>, 2> legs{};
  float contact_height = 0;  ///< A toe above this, in model space, is not locked.
  float forward = 0;         ///< How far the body faces from +Z about +Y, in radians.
  float steering = 0;        ///< From 0 to 1. At 1 it adds up to half of the clip's own speed.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const MatcherDesc& desc);

/// Takes, and an index of their frames that is searched in place.
class ANIMKILN_API Matcher : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("MTCH");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Matcher> from(const Asset& asset);

  /// The model whose clips it plays, as in `MatcherDesc`.
  std::string_view model() const;
  /// Of all its takes, at `matcher_rate`.
  std::size_t frame_count() const;
  /// Look-ups give empty values for an index out of range.
  std::size_t clip_count() const;
  std::string_view clip(std::size_t index) const;
  /// Velocity x and z, facing x and z, and then the tags. One that is not used has no name.
  std::size_t parameter_count() const;
  std::string_view parameter(std::size_t index) const;
  /// The fastest that any take travels for a second, in m/s.
  float top_speed() const;

 private:
  explicit Matcher(const Asset& asset) : Asset(asset) {}
};

/// Gives a character's matchers the game's own path, along the world's axes, in place of their
/// velocity and facing. It holds until it is set again; nothing goes back to the parameters.
/// Fails if the character has never played a matcher, or a number is not finite.
ANIMKILN_API Result<> set_trajectory(World& world, Entity entity,
                                     const std::optional<Trajectory>& trajectory);

/// What a matcher is doing. Trajectories are along the world's axes.
struct MatchStatus {
  std::string_view clip{};
  double time = 0;  ///< Seconds into the clip.
  Trajectory wanted{};
  Trajectory chosen{};
  std::array<bool, 2> locked{};  ///< Whether the left and the right toe are held.
};

/// Of the matcher that the character started last; nothing if it plays none.
ANIMKILN_API std::optional<MatchStatus> match_status(const World& world, Entity entity);

}  // namespace animkiln
