#include "runtime/src/saved/archive.h"

#include <animkiln/clip.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/sort.h"

namespace animkiln::detail {
namespace {

/// Tells an asset from those of its name in other bundles and models.
struct Origin {
  std::uint16_t bundle = 0;  ///< The lowest bit says that it lies beside the model that plays it.
  std::uint16_t owner = 0;

  static Origin of(const Asset& asset, const Model* home) {
    const std::optional<Asset> owner = asset.owner();
    const bool at_home = home != nullptr && asset.bundle() == home->bundle();
    return {static_cast<std::uint16_t>(asset.bundle().content_hash() << 1U | (at_home ? 1U : 0U)),
            static_cast<std::uint16_t>(owner ? Name(owner->name()).hash >> 24U : 0)};
  }
};

}  // namespace

Archive::Archive(std::span<const std::byte> bytes, const World& world,
                 std::span<const Bundle> bundles, bool applies)
    : in_(bytes), applies_(applies), bundles_(bundles.begin(), bundles.end()) {
  WorldCore::of(world).assets.for_each_bundle([&](const Bundle& held) {
    if (std::ranges::find(bundles, held) == bundles.end()) bundles_.push_back(held);
  });
}

void Archive::fail(std::string_view problem) {
  if (ok()) problem_ = problem;
  in_ = {};
}

void Archive::raw(void* data, std::size_t size) {
  auto* bytes = static_cast<std::byte*>(data);
  if (saves()) {
    out_->insert(out_->end(), bytes, bytes + size);
  } else if (size > in_.size()) {
    require(false);
    std::fill_n(bytes, size, std::byte{0});
  } else {
    std::copy_n(in_.begin(), size, bytes);
    in_ = in_.subspan(size);
  }
}

std::uint64_t Archive::varint(std::uint64_t value, std::uint64_t most) {
  std::uint64_t read = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const std::uint64_t rest = value >> shift;
    auto byte = static_cast<std::uint8_t>((rest & 0x7FU) | (rest > 0x7FU ? 0x80U : 0U));
    raw(&byte, 1);
    read |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80U) break;
  }
  require(read <= most);
  return ok() ? read : 0;
}

std::size_t Archive::count(std::size_t value) {
  return static_cast<std::size_t>(varint(value, in_.size()));
}

void Archive::exchange(bool& value) { value = varint(value ? 1 : 0, 1) != 0; }

void Archive::exchange(float& value) {
  raw(&value, sizeof value);
  require(std::isfinite(value));
  if (!ok() && !saves()) value = 0;
}

void Archive::exchange(double& value) {
  raw(&value, sizeof value);
  require(std::isfinite(value));
  if (!ok() && !saves()) value = 0;
}

void Archive::or_never(double& seconds) {
  raw(&seconds, sizeof seconds);
  require(std::isfinite(seconds) || seconds > 0);
}

void Archive::exchange(Value& value) {
  choice(value.type, ValueType::color);
  for (std::size_t i = 0; i < number_count(value.type); ++i) exchange(value.numbers[i]);
}

void Archive::exchange(Ease& ease) {
  choice(ease.kind, Ease::in_out_bounce);
  if (ease.kind == Ease::bezier) (*this)(ease.x1, ease.y1, ease.x2, ease.y2);
  require(ease.valid());
}

void Archive::exchange(Vector<std::byte>& bytes) {
  bytes.resize(count(bytes.size()));
  raw(bytes.data(), bytes.size());
}

void Archive::sparse(Vector<float>& floats) {
  floats.resize(static_cast<std::size_t>(varint(floats.size(), 8 * std::uint64_t{in_.size()})));
  for (std::size_t first = 0; first < floats.size(); first += 8) {
    const std::span<float> run =
        std::span(floats).subspan(first, std::min<std::size_t>(8, floats.size() - first));
    std::uint8_t present = 0;
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (std::bit_cast<std::uint32_t>(run[i]) != 0) present |= static_cast<std::uint8_t>(1U << i);
    }
    raw(&present, 1);
    for (std::size_t i = 0; i < run.size(); ++i) {
      if ((present >> i & 1U) != 0) exchange(run[i]);
    }
  }
}

const EntityPair* Archive::find_pair(Entity from) const {
  const auto found = std::ranges::lower_bound(
      pairs, from.index, {}, [](const EntityPair& pair) { return pair.from.index; });
  return found != pairs.end() && found->from == from ? &*found : nullptr;
}

void Archive::exchange(Entity& entity) {
  (*this)(entity.index, entity.generation);
  if (pairs.empty()) return;
  const EntityPair* pair = find_pair(entity);
  entity = pair != nullptr ? pair->to : Entity{};
}

Entity Archive::owner(Entity entity) {
  exchange(entity.index);
  if (saves()) return entity;
  require(entity.index < generations.size() && generations[entity.index] % 2 == 1);
  if (!ok()) return {};
  entity.generation = generations[entity.index];
  if (pairs.empty()) return entity;
  const EntityPair* pair = find_pair(entity);
  return pair != nullptr && pair->takes_state ? pair->to : Entity{};
}

void Archive::index_assets() {
  for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
    for (std::size_t i = 0; i < BundleAccess::asset_count(bundles_[bundle]); ++i)
      index_.push_back({Name(BundleAccess::asset(bundles_[bundle], i).name()).hash, bundle, i});
  }
  detail::sort(index_);
}

NamedAsset Archive::asset(AssetKind kind, const Asset* saved, const Model* home) {
  Name name = saved != nullptr ? Name(saved->name()) : Name();
  Origin origin = saved != nullptr ? Origin::of(*saved, home) : Origin{};
  exchange(name);
  raw(&origin.bundle, sizeof origin.bundle);
  if (kind == Clip::asset_kind) raw(&origin.owner, sizeof origin.owner);
  if (saves() || name.empty()) return {};

  if (index_.empty()) index_assets();
  NamedAsset found;
  for (const auto& [hash, bundle, place] :
       std::ranges::equal_range(index_, name.hash, {}, [](const auto& row) { return row[0]; })) {
    const Asset candidate = BundleAccess::asset(bundles_[bundle], place);
    const Origin own = Origin::of(candidate, home);
    if (candidate.kind() != kind || own.owner != origin.owner) continue;
    if (own.bundle == origin.bundle) return {candidate};
    if (!found.asset && (own.bundle ^ origin.bundle) % 2 == 0) found = {candidate, true};
  }
  return found;
}

bool Archive::asset(AssetTable& table, AssetId& id, AssetKind kind, OpenView open) {
  const NamedAsset named = asset(kind, saves() ? table.get(id) : nullptr);
  if (saves()) return true;
  const Result<AssetId> interned = named.asset ? table.intern(*named.asset, open) : AssetId::none;
  id = interned ? *interned : AssetId::none;
  return id != AssetId::none;
}

}  // namespace animkiln::detail
