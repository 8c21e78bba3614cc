#pragma once

#include <animkiln/model.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/graph/library.h"

namespace animkiln::detail {

/// Fills a `Library`: finds what an asset names, for one model, the first time that it is played.
class Binder {
 public:
  explicit Binder(AssetTable& assets) : assets_(assets) {}

  const Library& library() const { return library_; }

  /// Allocates nothing for what it has bound before.
  Result<NodeSource> bind(const Asset& asset, AssetId model);
  Result<std::uint32_t> bind_mask(Name mask, AssetId model);

  /// The same, where one that the model lacks counts as lost in a reload.
  std::uint32_t mask_entry(Name mask, AssetId model);
  Name mask_name(std::uint32_t entry) const { return mask_keys_[entry].mask; }

  void register_type(std::string_view name, const NodeType& type);
  std::optional<std::uint32_t> find_type(const TypeId& tag) const;

  /// Reports a misuse unless some asset, in a bundle that the world holds, reads the parameter.
  void expect_parameter(Name parameter, std::string_view call);

  /// `none` for a record that plays no asset.
  AssetId asset_of(const NodeRecord& record) const;
  bool has_sought_asset(const AssetMarker& marker) const;
  /// Frees the entries that were bound from these assets, or for these models.
  void release(std::span<const AssetId> ids);

  /// Finds everything again after a reload, and so begins a new epoch.
  void rebind();
  std::size_t epoch() const { return epoch_; }
  /// Of each clip, as an earlier epoch ended. Only the latest are kept, so that reloading does not
  /// use up memory; the oldest of them stands in for the rest.
  std::span<const double> durations(std::size_t epoch) const {
    return past_durations_[(epoch + kept_epochs < epoch_ ? epoch_ : epoch) % kept_epochs];
  }

 private:
  static constexpr std::size_t kept_epochs = 16;

  /// The default key, of either type, marks a free entry.
  struct Key {
    AssetId asset = AssetId::none;
    AssetId model = AssetId::none;
    RecordKind kind = RecordKind::empty;
    bool operator==(const Key&) const = default;
  };
  struct MaskKey {
    Name mask;
    AssetId model = AssetId::none;
    bool operator==(const MaskKey&) const = default;
  };

  class Resolver;

  Result<std::uint32_t> bind_asset(const Asset& asset, AssetId model, RecordKind kind);
  Result<std::uint32_t> bind_clip(const Asset& asset, AssetId model);

  void resolve(AssetId clip);
  Result<> resolve_asset(std::size_t index);
  BoundMask resolve(MaskKey key) const;

  AssetTable& assets_;
  Library library_;
  Vector<Key> keys_;               ///< In step with `Library::assets`.
  Vector<Name> known_parameters_;  ///< Only those that `expect_parameter` has met.
  Vector<MaskKey> mask_keys_{1};
  std::array<Vector<double>, kept_epochs> past_durations_;
  std::size_t epoch_ = 0;
};

}  // namespace animkiln::detail
