#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/math.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace animkiln {

/// The most clips and spaces that one blend may hold.
inline constexpr std::size_t max_blend_nodes = 1024;

/// A clip, or else a space that mixes its children by one or two parameters:
///
///     BlendTree{.x = "speed", .children = {{.clip = "idle"}, {.clip = "walk", .at = {1.4F}}}}
struct BlendTree {
  std::string clip{};
  Vec2 at{};         ///< Its place in its parent's space. A 1D space reads `x` alone.
  float offset = 0;  ///< How far ahead of the shared phase the clip runs, in cycles.
  bool sync = true;  ///< Otherwise the clip loops at its own pace, and leaves the cycle alone.
  std::string x{};
  std::string y{};  ///< Empty for a 1D space.
  std::vector<BlendTree> children{};
};

struct BlendDesc {
  BlendTree tree{};
  std::string model{};  ///< Whose clips it names. May be empty if no other model has their names.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const BlendDesc& desc);

/// A clip or a space of a `Blend`. Nodes are in depth-first order: a space's first child follows
/// it, and each child's `end` is the next one, up to the space's own `end`.
struct BlendNode {
  std::string_view clip{};  ///< Empty for a space.
  Vec2 at{};
  float offset = 0;
  bool sync = true;
  std::optional<std::size_t> x{};  ///< A space's parameters, as indices for `Blend::parameter`.
  std::optional<std::size_t> y{};
  std::size_t end = 0;  ///< One past its last descendant.
};

namespace detail {
struct StoredBlendNode;
}

/// Clips that loop in step, mixed by parameters.
class ANIMKILN_API Blend : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("BLND");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Blend> from(const Asset& asset);

  std::string_view model() const;

  /// Look-ups give empty values for an index out of range.
  std::size_t parameter_count() const { return parameter_count_; }
  std::string_view parameter(std::size_t index) const;
  /// The lowest and the highest place that its spaces have for a parameter.
  std::pair<float, float> range(std::size_t parameter) const;
  /// Node 0 is the root.
  std::size_t node_count() const { return node_count_; }
  BlendNode node(std::size_t index) const;

  /// Writes each node's share of the whole, given each parameter's value. The clips' shares sum to
  /// one. A value that is missing or not finite counts as 0.
  /// Returns false, and writes nothing, if `out` is too short.
  bool weights(std::span<const float> parameters, std::span<float> out) const;

 private:
  explicit Blend(const Asset& asset) : Asset(asset) {}

  const detail::StoredBlendNode* nodes_ = nullptr;
  std::size_t node_count_ = 0;
  std::size_t parameter_count_ = 0;
};

}  // namespace animkiln
