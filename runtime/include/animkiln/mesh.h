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

/// What a material uses a texture for.
enum class TextureSlot : std::uint8_t {
  base_color,
  normal,
  metallic_roughness,  ///< In its blue and its green.
  occlusion,
  emissive,
  specular,  ///< These two come from FBX.
  opacity,
};

enum class TextureWrap : std::uint8_t { repeat, clamp, mirror };

/// One of a material's textures. It is read by the mesh's only set of coordinates.
struct MeshTexture {
  TextureSlot slot = TextureSlot::base_color;
  std::string_view
      image{};  ///< The name of an `EncodedImage` of the model, if the bundle holds it.
  TextureWrap wrap_u = TextureWrap::repeat;
  TextureWrap wrap_v = TextureWrap::repeat;
  bool nearest = false;  ///< Its texels are not to be smoothed.
  /// Applied to the mesh's coordinates, as in KHR_texture_transform: scale, rotation, offset.
  Vec2 offset{};
  Vec2 scale{1, 1};
  float rotation = 0;  ///< In radians.
  float strength = 1;  ///< Of a normal map, or of occlusion.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// The rest of a material, as glTF defines it.
struct MeshShading {
  float metallic = 0;
  float roughness = 1;
  Vec3 emissive{};
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  bool unlit = false;
};

/// A tangent's fourth number is the sign of its bitangent, and colours are linear.
enum class MeshAttribute : std::uint8_t {
  position,
  normal,
  uv,
  color,
  tangent,
  bones,
  weights,
  indices
};

/// A `unorm` spans 0 to 1, and an `snorm` -1 to 1.
enum class NumberFormat : std::uint8_t { float32, uint32, uint16, uint8, unorm16, unorm8, snorm8 };

/// One attribute as the bundle stores it, for a GPU to read in place.
struct MeshStream {
  std::span<const std::byte> bytes{};  ///< Empty if the mesh lacks it.
  NumberFormat format = NumberFormat::float32;
  std::size_t count = 0;       ///< Of vertices, or of indices.
  std::size_t components = 0;  ///< For each of them.
  std::size_t stride = 0;      ///< In bytes.
  /// A position or a texture coordinate is what the GPU reads, times `scale`, plus `offset`.
  Vec3 scale{1, 1, 1};
  Vec3 offset{};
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

  MeshShading shading() const;
  std::size_t texture_count() const;
  /// Empty for an index out of range.
  MeshTexture texture(std::size_t index) const;

  std::size_t vertex_count() const;
  /// Whether it was baked with `--compact-meshes`. Its vertices and indices are then given by
  /// `stream` and `read` alone, and the spans below are empty.
  bool is_compact() const;
  MeshStream stream(MeshAttribute attribute) const;
  /// Decodes an attribute from element `first` on, for as many whole elements as fit, and returns
  /// that number.
  std::size_t read(MeshAttribute attribute, std::span<float> out, std::size_t first = 0) const;
  /// Likewise, for the indices.
  std::size_t read_indices(std::span<std::uint32_t> out, std::size_t first = 0) const;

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
