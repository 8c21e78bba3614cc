#include <animkiln/mesh.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/pose/vertex_run.h"
#include "schemas/mesh_generated.h"
#include "schemas/model_generated.h"

namespace animkiln {
namespace {

using detail::array;
using detail::count;

const schema::Mesh& table(const Mesh& mesh) { return detail::root<schema::Mesh>(mesh); }

template <class T>
bool all_below(std::span<const T> values, std::size_t limit) {
  return std::all_of(values.begin(), values.end(), [&](T value) { return value < limit; });
}

template <class T>
bool all_finite(std::span<const T> values) {
  return std::all_of(values.begin(), values.end(), [](T value) { return is_finite(value); });
}

/// Whether each number of a stream that is stored as a `Number` passes.
template <class Number, class Test>
bool all_numbers(const MeshStream& stream, NumberFormat format, Test test) {
  if (stream.format != format) return true;
  const auto* first = reinterpret_cast<const Number*>(stream.bytes.data());
  return std::all_of(first, first + stream.bytes.size() / sizeof(Number), test);
}

bool is_whole(const MeshStream& stream, std::size_t count) {
  return stream.count == count && stream.bytes.size() == count * stream.stride &&
         is_finite(stream.scale + stream.offset) &&
         all_numbers<float>(stream, NumberFormat::float32,
                            [](float value) { return std::isfinite(value); });
}

bool all_below(const MeshStream& stream, std::size_t limit) {
  const auto is_below = [&](std::size_t value) { return value < limit; };
  return all_numbers<std::uint32_t>(stream, NumberFormat::uint32, is_below) &&
         all_numbers<std::uint16_t>(stream, NumberFormat::uint16, is_below) &&
         all_numbers<std::uint8_t>(stream, NumberFormat::uint8, is_below);
}

bool has_valid_vertices(const Mesh& mesh) {
  using enum MeshAttribute;
  const std::size_t vertices = mesh.vertex_count();
  for (const MeshAttribute attribute : {position, normal, uv, color, tangent}) {
    const MeshStream stream = mesh.stream(attribute);
    if (!is_whole(stream, stream.bytes.empty() && attribute > normal ? 0 : vertices)) return false;
  }
  return is_finite(mesh.color()) && mesh.stream(indices).count % 3 == 0 &&
         all_below(mesh.stream(indices), vertices);
}

bool has_valid_weights(const Mesh& mesh) {
  const MeshStream bones = mesh.stream(MeshAttribute::bones);
  const MeshStream weights = mesh.stream(MeshAttribute::weights);
  const std::size_t count = mesh.influences() > 0 ? mesh.vertex_count() : 0;
  return mesh.influences() % 4 == 0 && mesh.skin().has_value() == (mesh.influences() > 0) &&
         (!mesh.is_compact() || mesh.influences() <= detail::max_compact_influences) &&
         (count > 0 ||
          detail::count(table(mesh).weights()) + detail::count(table(mesh).bones()) == 0) &&
         is_whole(weights, count) && is_whole(bones, count) &&
         all_below(bones, mesh.bone_count()) &&
         all_numbers<float>(weights, NumberFormat::float32,
                            [](float w) { return w >= 0 && w <= 1; });
}

bool has_valid_material(const Mesh& mesh) {
  for (std::size_t i = 0; i < mesh.texture_count(); ++i) {
    const MeshTexture texture = mesh.texture(i);
    if (texture.slot > TextureSlot::opacity ||
        std::max(texture.wrap_u, texture.wrap_v) > TextureWrap::mirror ||
        !is_finite(texture.offset) || !is_finite(texture.scale) ||
        !is_finite(Vec2{texture.rotation, texture.strength}))
      return false;
  }
  const MeshShading shading = mesh.shading();
  return shading.alpha_mode <= AlphaMode::blend && is_finite(shading.emissive) &&
         is_finite(Vec3{shading.metallic, shading.roughness, shading.alpha_cutoff});
}

/// A compact mesh gives its arrays through its streams alone.
template <class T, class Stored>
std::span<const T> plain(const Mesh& mesh, const flatbuffers::Vector<Stored>* vector) {
  return mesh.is_compact() ? std::span<const T>() : array<T>(vector);
}

bool is_valid(const MorphTarget& target, std::size_t vertices) {
  const std::span<const std::uint32_t> moved = target.vertices;
  return target.position_offsets.size() == moved.size() &&
         (target.normal_offsets.empty() || target.normal_offsets.size() == moved.size()) &&
         std::adjacent_find(moved.begin(), moved.end(), std::greater_equal()) == moved.end() &&
         all_below(moved, vertices) && all_finite(target.position_offsets) &&
         all_finite(target.normal_offsets);
}

/// Verifies just what `fits` reads, so that a mesh's check does not grow with its model.
const schema::Model* verify_for(const Mesh& mesh, const Asset& owner) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(owner.bytes().data());
  flatbuffers::Verifier verifier(bytes, owner.bytes().size());
  if (verifier.VerifyOffset(0) == 0) return nullptr;
  const auto& fields = detail::root<flatbuffers::Table>(owner);
  const auto& model = detail::root<schema::Model>(owner);
  using enum schema::Model::FlatBuffersVTableOffset;
  if (!fields.VerifyTableStart(verifier) || !fields.VerifyOffset(verifier, VT_PARENTS) ||
      !verifier.VerifyVector(model.parents()) || !fields.VerifyOffset(verifier, VT_MORPH_NAMES) ||
      !verifier.VerifyVector(model.morph_names()) || !fields.VerifyOffset(verifier, VT_SKINS) ||
      !verifier.VerifyVector(model.skins())) {
    return nullptr;
  }
  const auto skin = static_cast<flatbuffers::uoffset_t>(mesh.skin().value_or(UINT32_MAX));
  if (skin < count(model.skins()) && !verifier.VerifyTable(model.skins()->Get(skin)))
    return nullptr;
  return &model;
}

bool fits(const Mesh& mesh, const schema::Model& model) {
  if (mesh.joint() >= count(model.parents())) return false;
  if (const std::optional<std::size_t> skin = mesh.skin()) {
    if (*skin >= count(model.skins())) return false;
    const auto* bones = model.skins()->Get(static_cast<flatbuffers::uoffset_t>(*skin))->joints();
    if (mesh.bone_count() > count(bones)) return false;
  }
  for (std::size_t index = 0; index < mesh.morph_target_count(); ++index) {
    if (mesh.morph_target(index).morph >= count(model.morph_names())) return false;
  }
  return true;
}

Result<> check_size(const Mesh& mesh) {
  detail::SizeBudget budget;
  budget.add_each(table(mesh).morph_targets(), [&](const schema::MorphTarget& target) {
    budget.add(target.vertices(), target.position_offsets(), target.normal_offsets());
  });
  budget.add_each(table(mesh).textures(),
                  [&](const schema::Texture& texture) { budget.add(texture.image()); });
  return budget.check(mesh);
}

}  // namespace

Result<Mesh> Mesh::from(const Asset& asset) {
  if (const auto root = detail::checked_root<schema::Mesh>(asset, asset_kind); !root) {
    return root.error();
  }
  const Mesh mesh(asset);
  if (const Result<> held = check_size(mesh); !held) return held.error();
  if (!has_valid_vertices(mesh)) return asset.error("has damaged vertices");
  if (!has_valid_weights(mesh)) return asset.error("has damaged skin weights");
  if (!has_valid_material(mesh)) return asset.error("has a damaged material");
  for (std::size_t index = 0; index < mesh.morph_target_count(); ++index) {
    if (!is_valid(mesh.morph_target(index), mesh.vertex_count())) {
      return asset.error("has a damaged morph target");
    }
  }
  const std::optional<Asset> owner = asset.owner();
  if (!owner) return asset.error("belongs to no model");
  const schema::Model* model = verify_for(mesh, *owner);
  if (model == nullptr) return owner->error("is damaged");
  if (!fits(mesh, *model)) return asset.error("does not fit its model");
  return mesh;
}

std::string_view Mesh::material() const { return detail::to_view(table(*this).material()); }

Color Mesh::color() const {
  const schema::Color& color = *table(*this).color();
  return {color.r(), color.g(), color.b(), color.a()};
}

MeshShading Mesh::shading() const {
  const schema::Shading* stored = table(*this).shading();
  if (stored == nullptr) return {};
  return {stored->metallic(),
          stored->roughness(),
          stored->emissive() != nullptr ? std::bit_cast<Vec3>(*stored->emissive()) : Vec3{},
          static_cast<AlphaMode>(stored->alpha_mode()),
          stored->alpha_cutoff(),
          stored->double_sided(),
          stored->unlit()};
}

std::size_t Mesh::texture_count() const { return count(table(*this).textures()); }

MeshTexture Mesh::texture(std::size_t index) const {
  const schema::Texture* stored = detail::item(table(*this).textures(), index);
  if (stored == nullptr) return {};
  return {static_cast<TextureSlot>(stored->slot()),
          detail::to_view(stored->image()),
          static_cast<TextureWrap>(stored->wrap_u()),
          static_cast<TextureWrap>(stored->wrap_v()),
          stored->nearest(),
          std::bit_cast<Vec2>(*stored->offset()),
          std::bit_cast<Vec2>(*stored->scale()),
          stored->rotation(),
          stored->strength()};
}

std::size_t Mesh::joint() const { return table(*this).joint(); }

std::optional<std::size_t> Mesh::skin() const {
  const int skin = table(*this).skin();
  if (skin < 0) return std::nullopt;
  return skin;
}

bool Mesh::visible() const { return table(*this).visible(); }
std::size_t Mesh::lod() const { return table(*this).lod(); }

std::span<const Vec3> Mesh::positions() const {
  return plain<Vec3>(*this, table(*this).positions());
}
std::span<const Vec3> Mesh::normals() const { return plain<Vec3>(*this, table(*this).normals()); }
std::span<const Vec2> Mesh::uvs() const { return plain<Vec2>(*this, table(*this).uvs()); }

std::span<const std::uint32_t> Mesh::indices() const {
  return plain<std::uint32_t>(*this, table(*this).indices());
}

std::size_t Mesh::influences() const { return table(*this).influences(); }

std::span<const std::uint16_t> Mesh::bones() const {
  return plain<std::uint16_t>(*this, table(*this).bones());
}

std::size_t Mesh::bone_count() const { return table(*this).bone_count(); }
std::span<const float> Mesh::weights() const { return plain<float>(*this, table(*this).weights()); }
std::size_t Mesh::morph_target_count() const { return count(table(*this).morph_targets()); }

MorphTarget Mesh::morph_target(std::size_t index) const {
  if (index >= morph_target_count()) return {};
  const schema::MorphTarget& target =
      *table(*this).morph_targets()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {target.morph(), array<std::uint32_t>(target.vertices()),
          array<Vec3>(target.position_offsets()), array<Vec3>(target.normal_offsets())};
}

}  // namespace animkiln
