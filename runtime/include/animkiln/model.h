#pragma once

#include <animkiln/asset.h>
#include <animkiln/math.h>
#include <animkiln/name.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace animkiln {

class Clip;

namespace detail {
struct PoseAccess;
}

/// The joints that a mesh's bone indices count, in the order of the source file.
struct Skin {
  std::string_view name{};
  std::span<const std::uint16_t> joints{};
  std::span<const Matrix> inverse_binds{};
};

/// How strongly a layer acts on each joint, from 0 to 1.
struct Mask {
  std::string_view name{};
  std::span<const float> weights{};
  std::span<const float> morphs{};  ///< Empty if it leaves them all alone.
};

/// A level of detail: for each joint, 1 if it is animated, or 0 if it stays at rest on its parent.
struct JointLod {
  std::string_view name{};
  std::span<const std::uint8_t> animated{};
};

/// A skeleton with its morph weights, skins and masks. Its clips and meshes are assets that it
/// owns. Joints are in depth-first order, so a joint's descendants follow it without a gap.
class ANIMKILN_API Model : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("MODL");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Model> from(const Asset& asset);

  std::size_t joint_count() const { return parents_.size(); }
  /// A root's parent is -1.
  std::span<const std::int16_t> parents() const { return parents_; }
  /// One past each joint's last descendant.
  std::span<const std::uint16_t> subtree_ends() const { return subtree_ends_; }
  /// Empty for an index out of range, as are the other look-ups by index.
  std::string_view joint_name(std::size_t joint) const;
  std::optional<std::size_t> find_joint(Name name) const;
  /// Relative to the parent.
  Transform rest(std::size_t joint) const;

  std::size_t morph_count() const { return morph_count_; }
  std::string_view morph_name(std::size_t morph) const;
  std::optional<std::size_t> find_morph(Name name) const;

  std::size_t skin_count() const;
  Skin skin(std::size_t index) const;

  std::size_t mask_count() const;
  Mask mask(std::size_t index) const;
  std::optional<std::size_t> find_mask(Name name) const;

  /// The named joint sets of its definition's `lods`, for `set_lod`.
  std::size_t lod_count() const;
  JointLod lod(std::size_t index) const;
  std::optional<std::size_t> find_lod(Name name) const;

  Result<Clip> clip(std::string_view name) const;

  /// Covers the hierarchy, the names and the rest pose. Models that share it can share clips.
  std::uint64_t skeleton_hash() const { return skeleton_hash_; }
  /// The rest pose, laid out as `LocalPose::values`.
  std::span<const float> rest_values() const { return rest_values_; }

 private:
  friend struct detail::PoseAccess;
  explicit Model(const Asset& asset) : Asset(asset) {}

  std::span<const std::int16_t> parents_;
  std::span<const std::uint16_t> subtree_ends_;
  std::span<const std::uint16_t> depths_;
  std::span<const float> rest_values_;
  std::size_t morph_count_ = 0;
  std::uint64_t skeleton_hash_ = 0;
  std::size_t max_depth_ = 0;
  std::span<const std::uint16_t> level_order_;
};

}  // namespace animkiln
