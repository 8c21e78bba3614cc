#pragma once

#include <animkiln/asset.h>
#include <animkiln/clip.h>
#include <animkiln/model.h>
#include <animkiln/result.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln {

/// The newest bundle format that this runtime reads. A bundle is written in the oldest format that
/// holds all of its assets.
inline constexpr std::uint32_t bundle_format_version = 2;

/// Baked assets, used where they lie. Copies and views share the bytes, which go with the last of
/// them, and any thread may read them.
/// Opening checks the directory alone; each asset is checked when it is looked up.
class ANIMKILN_API Bundle {
 public:
  /// Maps a file, by its UTF-8 path. The file must not be rewritten in place while it is open,
  /// and on Windows it must be renamed aside before another can take its name.
  static Result<Bundle> open(std::string_view path);
  /// Reads a file into memory, which leaves it free to be replaced: use this for hot reload.
  static Result<Bundle> load(std::string_view path);
  /// Uses the caller's bytes, which must be aligned to 16 and outlive every use of the bundle.
  static Result<Bundle> view(std::span<const std::byte> bytes, std::string_view label = "bundle");
  /// Takes the bytes over, or copies them if they are not aligned to 16.
  static Result<Bundle> adopt(std::vector<std::byte> bytes, std::string_view label = "bundle");

  /// The path or label that errors name.
  const std::string& label() const;
  std::span<const std::byte> bytes() const;
  std::uint32_t format_version() const;
  std::uint64_t content_hash() const;
  /// Checks the content hash and every asset. Reads the whole bundle.
  Result<> verify() const;

  Result<Model> model(std::string_view name) const { return find<Model>(name); }
  /// A skeletal clip of any model. Where two models have the name, ask `Model::clip`.
  Result<Clip> clip(std::string_view name) const { return find<Clip>(name); }

  /// Looks up and checks an asset: `bundle.find<Spline>("arc")`. With an owner, only its assets
  /// count; without one, a global asset comes first, then the only model's that has the name.
  template <class View>
  Result<View> find(std::string_view name, const Asset* owner = nullptr) const {
    const Result<Asset> asset = find(View::asset_kind, name, owner);
    return asset ? View::from(*asset) : asset.error();
  }
  /// The same, unchecked. The error of a missing name offers the nearest ones.
  Result<Asset> find(AssetKind kind, std::string_view name, const Asset* owner = nullptr) const;
  /// Exactly this entry, if it is there: a global one without an owner. Allocates nothing.
  std::optional<Asset> entry(AssetKind kind, std::string_view name,
                             const Asset* owner = nullptr) const;

  /// Every entry, sorted by owner, kind and name.
  std::vector<Asset> assets() const;
  /// The entries of one kind: one owner's, or else all of them.
  std::vector<Asset> assets(AssetKind kind, const Asset* owner = nullptr) const;

  bool operator==(const Bundle&) const = default;

 private:
  friend class Asset;
  friend struct detail::BundleAccess;
  friend class detail::AssetTable;
  explicit Bundle(std::shared_ptr<const detail::BundleData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::BundleData> data_;
};

}  // namespace animkiln
