#include <animkiln/mesh.h>

#include <algorithm>
#include <functional>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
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

bool has_valid_vertices(const Mesh& mesh) {
  const std::size_t vertices = mesh.vertex_count();
  return mesh.normals().size() == vertices &&
         (mesh.uvs().empty() || mesh.uvs().size() == vertices) && all_finite(mesh.positions()) &&
         all_finite(mesh.normals()) && all_finite(mesh.uvs()) && is_finite(mesh.color()) &&
         mesh.indices().size() % 3 == 0 && all_below(mesh.indices(), vertices);
}

bool has_valid_weights(const Mesh& mesh) {
  const std::span<const float> weights = mesh.weights();
  return mesh.influences() % 4 == 0 && mesh.skin().has_value() == (mesh.influences() > 0) &&
         weights.size() == std::uint64_t{mesh.vertex_count()} * mesh.influences() &&
         mesh.bones().size() == weights.size() && all_below(mesh.bones(), mesh.bone_count()) &&
         std::all_of(weights.begin(), weights.end(), [](float w) { return w >= 0 && w <= 1; });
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

std::size_t Mesh::joint() const { return table(*this).joint(); }

std::optional<std::size_t> Mesh::skin() const {
  const int skin = table(*this).skin();
  if (skin < 0) return std::nullopt;
  return skin;
}

bool Mesh::visible() const { return table(*this).visible(); }
std::size_t Mesh::lod() const { return table(*this).lod(); }

std::span<const Vec3> Mesh::positions() const { return array<Vec3>(table(*this).positions()); }
std::span<const Vec3> Mesh::normals() const { return array<Vec3>(table(*this).normals()); }
std::span<const Vec2> Mesh::uvs() const { return array<Vec2>(table(*this).uvs()); }

std::span<const std::uint32_t> Mesh::indices() const {
  return array<std::uint32_t>(table(*this).indices());
}

std::size_t Mesh::influences() const { return table(*this).influences(); }

std::span<const std::uint16_t> Mesh::bones() const {
  return array<std::uint16_t>(table(*this).bones());
}

std::size_t Mesh::bone_count() const { return table(*this).bone_count(); }
std::span<const float> Mesh::weights() const { return array<float>(table(*this).weights()); }
std::size_t Mesh::morph_target_count() const { return count(table(*this).morph_targets()); }

MorphTarget Mesh::morph_target(std::size_t index) const {
  if (index >= morph_target_count()) return {};
  const schema::MorphTarget& target =
      *table(*this).morph_targets()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {target.morph(), array<std::uint32_t>(target.vertices()),
          array<Vec3>(target.position_offsets()), array<Vec3>(target.normal_offsets())};
}

}  // namespace animkiln
