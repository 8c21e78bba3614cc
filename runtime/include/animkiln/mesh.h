#pragma once

#include <animkiln/asset.h>
#include <animkiln/math.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace animkiln {

/// The vertices that one of the model's morph weights moves, and how far at a weight of 1.
struct MorphTarget {
  std::size_t morph = 0;
  std::span<const std::uint32_t> vertices{};
  std::span<const Vec3> position_offsets{};
  std::span<const Vec3> normal_offsets{};  ///< May be empty.
};

/// Triangles of one material. List a model's with `bundle.assets(Mesh::asset_kind, &model)`.
class ANIMKILN_API Mesh : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("MESH");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Mesh> from(const Asset& asset);

  std::string_view material() const;
  /// The material's base colour.
  Color color() const;
  /// The node that holds it. A mesh without a skin moves with this joint.
  std::size_t joint() const;
  /// Which of the model's skins deforms it.
  std::optional<std::size_t> skin() const;
  /// False if the source file hides its node, or one above it.
  bool visible() const;
  /// Its level in an LOD group: 0 for the most detailed, and outside any group.
  std::size_t lod() const;

  std::size_t vertex_count() const { return positions().size(); }
  std::span<const Vec3> positions() const;
  std::span<const Vec3> normals() const;
  /// From the top left. May be empty.
  std::span<const Vec2> uvs() const;
  /// Three for each triangle, counter-clockwise.
  std::span<const std::uint32_t> indices() const;

  /// Bones and weights for each vertex, heaviest first: a multiple of 4, and 0 without a skin.
  std::size_t influences() const;
  /// Indices into the skin's joints, all below `bone_count`.
  std::span<const std::uint16_t> bones() const;
  std::size_t bone_count() const;
  /// Each vertex's sum to 1.
  std::span<const float> weights() const;

  std::size_t morph_target_count() const;
  MorphTarget morph_target(std::size_t index) const;

 private:
  explicit Mesh(const Asset& asset) : Asset(asset) {}
};

}  // namespace animkiln
