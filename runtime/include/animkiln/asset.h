#pragma once

#include <animkiln/result.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace animkiln {

class Bundle;

namespace detail {
struct BundleData;
struct BundleAccess;
class AssetTable;
}  // namespace detail

/// What an asset is: four characters that its view names, as in `Clip::asset_kind`.
enum class AssetKind : std::uint32_t {};

constexpr AssetKind make_asset_kind(const char (&tag)[5]) {
  std::uint32_t value = 0;
  for (int i = 0; i < 4; ++i) value = value << 8 | static_cast<unsigned char>(tag[i]);
  return AssetKind{value};
}

/// The words for a kind, such as "clip".
ANIMKILN_API std::string_view kind_name(AssetKind kind);

/// An entry of a bundle's directory, and the base of every view: `Model`, `Clip` and the rest.
/// A view keeps its bundle alive, and copies without allocating. The spans and strings that it
/// gives point into the bundle. It comes only from `View::from(asset)`, which checks the bytes, so
/// whoever holds one can trust it.
class ANIMKILN_API Asset {
 public:
  // Declared so that a move copies, and no view is ever empty.
  Asset(const Asset&) = default;
  Asset& operator=(const Asset&) = default;

  AssetKind kind() const;
  std::string_view name() const;
  /// The model that a clip or a mesh belongs to.
  std::optional<Asset> owner() const;
  Bundle bundle() const;
  /// Its place in the bundle's directory.
  std::size_t index() const { return index_; }
  std::span<const std::byte> bytes() const;
  /// All that the bundle stores for it, except its name.
  std::size_t stored_size() const;

  /// An error that names the bundle and this asset before the cause.
  Error error(std::string_view cause) const;

  bool operator==(const Asset&) const = default;

 private:
  friend class Bundle;
  friend struct detail::BundleAccess;
  friend class detail::AssetTable;
  Asset(std::shared_ptr<const detail::BundleData> data, std::size_t index)
      : data_(std::move(data)), index_(index) {}

  std::shared_ptr<const detail::BundleData> data_;
  std::size_t index_;
};

}  // namespace animkiln
