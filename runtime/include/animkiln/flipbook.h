#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/playback.h>
#include <animkiln/sprite.h>

#include <cstdint>
#include <span>
#include <vector>

namespace animkiln {

/// The most columns, and the most rows, of a sheet.
inline constexpr std::uint32_t max_sheet_side = 1024;
inline constexpr double min_flipbook_fps = 1e-3;
inline constexpr double max_flipbook_fps = 1e4;

struct FlipbookDesc {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::vector<std::uint32_t> frames{};  ///< The cells to show; by default all of them, in order.
  double fps = 10;                      ///< 0 or less means 10.
  LoopMode loop = LoopMode::once;
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const FlipbookDesc& desc);

/// Cells of a sprite sheet, shown in turn. `player.h` plays it.
class ANIMKILN_API Flipbook : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("FLIP");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Flipbook> from(const Asset& asset);

  std::uint32_t columns() const { return columns_; }
  std::uint32_t rows() const { return rows_; }
  /// Never empty.
  std::span<const std::uint32_t> frames() const { return frames_; }
  double fps() const { return fps_; }
  LoopMode loop() const { return loop_; }
  /// In seconds.
  double duration() const { return static_cast<double>(frames_.size()) / fps_; }

  /// The cell that shows at a time, which is clamped to the flipbook.
  std::uint32_t frame_at(double time) const;
  /// Cells count along the rows, from the top left.
  UvRect uv(std::uint32_t frame) const;

 private:
  explicit Flipbook(const Asset& asset) : Asset(asset) {}

  std::span<const std::uint32_t> frames_;
  double fps_ = 0;
  std::uint32_t columns_ = 0;
  std::uint32_t rows_ = 0;
  LoopMode loop_ = LoopMode::once;
};

}  // namespace animkiln
