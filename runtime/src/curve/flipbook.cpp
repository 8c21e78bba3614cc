#include <animkiln/flipbook.h>

#include <algorithm>
#include <numeric>

#include "runtime/src/bundle/flat.h"
#include "schemas/flipbook_generated.h"

namespace animkiln {
namespace {

bool is_side(std::uint32_t cells) { return cells >= 1 && cells <= max_sheet_side; }

}  // namespace

EncodedAsset encode(const FlipbookDesc& desc) {
  std::vector<std::uint32_t> frames = desc.frames;
  if (frames.empty() && is_side(desc.columns) && is_side(desc.rows)) {
    frames.resize(std::size_t{desc.columns} * desc.rows);
    std::iota(frames.begin(), frames.end(), 0U);
  }
  flatbuffers::FlatBufferBuilder builder;
  const auto table = schema::CreateFlipbookDirect(builder, desc.columns, desc.rows, &frames,
                                                  desc.fps <= 0 ? FlipbookDesc().fps : desc.fps,
                                                  static_cast<schema::LoopMode>(desc.loop));
  return detail::finish_asset(builder, table, Flipbook::asset_kind);
}

Result<Flipbook> Flipbook::from(const Asset& asset) {
  const auto checked = detail::checked_root<schema::Flipbook>(asset, asset_kind);
  if (!checked) return checked.error();
  const schema::Flipbook& table = **checked;

  Flipbook flipbook(asset);
  flipbook.frames_ = detail::array<std::uint32_t>(table.frames());
  flipbook.fps_ = table.fps();
  flipbook.columns_ = table.columns();
  flipbook.rows_ = table.rows();
  flipbook.loop_ = static_cast<LoopMode>(table.loop());
  if (!is_side(table.columns()) || !is_side(table.rows())) {
    return asset.error("must have from 1 to " + std::to_string(max_sheet_side) +
                       " columns and rows");
  }
  const std::span<const std::uint32_t> frames = flipbook.frames_;
  if (frames.empty() ||
      *std::max_element(frames.begin(), frames.end()) >= table.columns() * table.rows()) {
    return asset.error("has no frames, or one that is not on its sheet");
  }
  if (!(table.fps() >= min_flipbook_fps && table.fps() <= max_flipbook_fps)) {
    return asset.error("has a frame rate that is out of range");
  }
  if (flipbook.loop_ > LoopMode::ping_pong) return asset.error("has an unknown loop mode");
  return flipbook;
}

std::uint32_t Flipbook::frame_at(double time) const {
  const double place = (time + time_epsilon) * fps_;
  if (!(place > 0)) return frames_.front();
  return place < static_cast<double>(frames_.size()) ? frames_[static_cast<std::size_t>(place)]
                                                     : frames_.back();
}

UvRect Flipbook::uv(std::uint32_t frame) const {
  const std::uint32_t cell = std::min(frame, columns_ * rows_ - 1);
  const auto corner = [&](std::uint32_t column, std::uint32_t row) {
    return Vec2{static_cast<float>(column) / static_cast<float>(columns_),
                static_cast<float>(row) / static_cast<float>(rows_)};
  };
  return {corner(cell % columns_, cell / columns_),
          corner(cell % columns_ + 1, cell / columns_ + 1)};
}

}  // namespace animkiln
