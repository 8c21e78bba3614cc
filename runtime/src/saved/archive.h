#pragma once

#include <animkiln/ease.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/playback.h>
#include <animkiln/value.h>
#include <animkiln/world.h>

#include <array>
#include <concepts>
#include <span>
#include <string>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/snapshot.h"

// Saved state is written and read by the same functions, field by field, so the two cannot drift
// apart. `docs/bundle-format.md` has the rules for changing them.
namespace animkiln::detail {

/// An entity of the saved state, and the one that stands for it in the world.
struct EntityPair {
  Entity from;
  Entity to;
  bool takes_state = true;  ///< Otherwise others may name it, and its own state is dropped.
};

/// An asset that saved state names.
struct NamedAsset {
  std::optional<Asset> asset;  ///< Nothing if it has gone.
  bool changed = false;        ///< Its bundle has.
};

class Archive {
 public:
  /// Saves, by appending to `bytes`.
  explicit Archive(Vector<std::byte>& bytes) : out_(&bytes) {}
  /// Reads. Unless it `applies` what it reads, it only checks. After a failure it reads zeros.
  Archive(std::span<const std::byte> bytes, const World& world, std::span<const Bundle> bundles,
          bool applies);

  bool saves() const { return out_ != nullptr; }
  bool loads() const { return applies_ && ok(); }
  bool loads_onto(Entity entity) const { return entity && loads(); }
  bool ok() const { return problem_.empty(); }
  bool at_end() const { return in_.empty(); }

  /// Of the first failure, in words that follow "the saved state".
  const std::string& problem() const { return problem_; }
  void fail(std::string_view problem);
  /// Holds for all that the runtime can save.
  void require(bool holds) {
    if (!holds && !saves()) fail("is damaged");
  }

  /// Numbers must be finite.
  template <class... Values>
  void operator()(Values&... values) {
    (exchange(values), ...);
  }
  /// For what the game may write, and so may be anything.
  template <class Floats>
  void unchecked(Floats& floats) {
    static_assert(std::is_trivially_copyable_v<Floats> && sizeof(Floats) % sizeof(float) == 0);
    raw(&floats, sizeof floats);
  }
  /// For a time that may be infinite.
  void or_never(double& seconds);
  /// Zeros take a bit each.
  void sparse(Vector<float>& floats);
  void raw(void* data, std::size_t size);

  /// Saves `value`, and gives what was saved.
  bool flag(bool value) {
    exchange(value);
    return value;
  }
  /// The same, for a number of things that each take a byte or more.
  std::size_t count(std::size_t value);

  template <class Enum>
  void choice(Enum& value, Enum last) {
    auto number = static_cast<std::uint32_t>(value);
    exchange(number);
    require(number <= static_cast<std::uint32_t>(last));
    value = static_cast<Enum>(ok() ? number : 0);
  }

  /// The list grows only as far as there are bytes for it.
  template <class T, class Exchange>
  void list(Vector<T>& items, Exchange exchange_item) {
    const std::size_t size = count(items.size());
    if (!saves()) items.clear();
    for (std::size_t i = 0; i < size && ok(); ++i)
      exchange_item(saves() ? items[i] : items.emplace_back());
  }

  /// A part that a reader passes over unless it is `wanted`.
  template <class Exchange>
  void sized(bool wanted, Exchange exchange_part) {
    std::uint32_t size = 0;
    raw(&size, sizeof size);
    require(size <= in_.size());
    if (saves()) {
      const std::size_t start = out_->size();
      exchange_part();
      size = static_cast<std::uint32_t>(out_->size() - start);
      std::memcpy(out_->data() + start - sizeof size, &size, sizeof size);
    } else if (ok()) {
      const std::span<const std::byte> rest = in_.subspan(size);
      in_ = in_.first(wanted ? size : 0);
      if (wanted) exchange_part();
      require(at_end());
      if (ok()) in_ = rest;
    }
  }

  /// Reading adds to the pool. `exchange_fields(component)` says whether to keep the component.
  template <class T, class Exchange>
  void pool(Pool<T>& components, Exchange exchange_fields) {
    const std::size_t size = count(components.size());
    for (std::size_t row = 0; row < size && ok(); ++row) {
      const Entity entity = owner(saves() ? components.entities()[row] : Entity{});
      T component = saves() ? components.components()[row] : T{};
      if (exchange_fields(component) && loads_onto(entity))
        PoolAccess::set(components, entity, std::move(component));
    }
  }

  /// A living entity whose state follows. Reading gives no entity if that state is to be dropped.
  Entity owner(Entity entity);
  /// Which of the saved entities live: see `Registry`.
  std::span<const std::uint32_t> generations;
  /// Sorted by `from.index`. With any, the state joins what the world has, and names only these.
  std::span<const EntityPair> pairs;

  /// `home` is the model that plays it, if any.
  NamedAsset asset(AssetKind kind, const Asset* saved, const Model* home = nullptr);
  /// False, and `none`, if it has gone.
  bool asset(AssetTable& table, AssetId& id, AssetKind kind, OpenView open);
  template <class View>
  bool asset(AssetTable& table, AssetId& id) {
    return asset(table, id, View::asset_kind, open_view<View>);
  }

 private:
  void exchange(bool& value);
  void exchange(float& value);
  void exchange(double& value);
  void exchange(Name& name) { raw(&name.hash, sizeof name.hash); }
  void exchange(Vec3& v) { (*this)(v.x, v.y, v.z); }
  void exchange(Quat& q) { (*this)(q.x, q.y, q.z, q.w); }
  void exchange(Transform& t) { (*this)(t.position, t.rotation, t.scale); }
  void exchange(LoopMode& loop) { choice(loop, LoopMode::ping_pong); }
  void exchange(Value& value);
  void exchange(Ease& ease);
  void exchange(Entity& entity);
  void exchange(Vector<std::byte>& bytes);
  template <class T, std::size_t Size>
  void exchange(std::array<T, Size>& values) {
    for (T& value : values) exchange(value);
  }
  template <std::unsigned_integral Whole>
  void exchange(Whole& value) {
    value = static_cast<Whole>(varint(value, std::numeric_limits<Whole>::max()));
  }

  std::uint64_t varint(std::uint64_t value, std::uint64_t most);
  const EntityPair* find_pair(Entity from) const;
  void index_assets();

  Vector<std::byte>* out_ = nullptr;
  std::span<const std::byte> in_;
  bool applies_ = false;
  std::string problem_;
  Vector<Bundle> bundles_;
  /// Each asset's name hash, then its bundle and its place in that; sorted.
  Vector<std::array<std::uint64_t, 3>> index_;
};

}  // namespace animkiln::detail
