// Decodes a block at one time (see format.h), a channel to a lane.
#if defined(ANIMKILN_CODEC_BLOCKS_DECODE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_CODEC_BLOCKS_DECODE_INL_H
#undef ANIMKILN_CODEC_BLOCKS_DECODE_INL_H
#else
#define ANIMKILN_CODEC_BLOCKS_DECODE_INL_H
#endif

#include <hwy/highway.h>

#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/codec/blocks/format.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Decodes a part's streams into a dense array, in the order of its list of channels.
class StreamDecoder {
 public:
  using Floats = hn::CappedTag<float, 16>;
  static constexpr std::size_t lanes = hn::MaxLanes(Floats());

  /// Reads the stream at `at`, moves past it, and may write a vector's worth past its last value.
  /// Its first `added` values add to those that are there.
  template <Stream Kind>
  static HWY_INLINE void decode(const std::byte*& at, StreamHeader header, float fraction,
                                float* HWY_RESTRICT values, std::size_t added = 0) {
    constexpr std::size_t order = stream_order[Kind];
    const Floats floats;
    const std::size_t count = header.channels;
    if (count == 0) return;
    const float position = fraction * header.segments;
    const int segment = std::min(static_cast<int>(position), header.segments - 1);
    const auto weights = knot_weights<order>(position - static_cast<float>(segment));
    const std::byte* formats = at + 2;
    const std::byte* row = formats + 4 * count + segment * std::size_t{header.row_bytes};
    at += header.bytes(Kind);

    for (std::size_t first = 0; first < count; first += lanes) {
      const Fields fields(formats, first, row);
      auto sum = fields.read(0) * hn::Set(floats, weights[0]);
      for (std::size_t knot = 1; knot < order; ++knot) {
        sum = sum + fields.read(knot * header.row_bytes) * hn::Set(floats, weights[knot]);
      }
      const auto base = bases(formats + 2 * (count + first)) * fields.step;
      if constexpr (Kind == arch_stream) {
        const auto bend = sum * fields.shifted_step + base * hn::Set(floats, weights[0]);
        hn::Store(hn::Load(floats, values + first) +
                      hn::IfThenElseZero(hn::FirstN(floats, HWY_MIN(count - first, lanes)), bend),
                  floats, values + first);
      } else if (Kind == coarse_spline_stream && first < added) {
        const auto kept = hn::IfThenElseZero(hn::FirstN(floats, HWY_MIN(added - first, lanes)),
                                             hn::LoadU(floats, values + first));
        hn::StoreU(sum * fields.shifted_step + base + kept, floats, values + first);
      } else {
        hn::StoreU(sum * fields.shifted_step + base, floats, values + first);
      }
    }
  }

  static HWY_INLINE void constants(const std::byte*& at, std::size_t count,
                                   float* HWY_RESTRICT values) {
    for (std::size_t first = 0; first < count; first += lanes) {
      hn::StoreU(load(Floats(), at + 4 * first), Floats(), values + first);
    }
    at += 4 * count;
  }

 private:
  using Words = hn::RebindToUnsigned<Floats>;
  using Ints = hn::RebindToSigned<Floats>;
  using WordLanes = hn::Vec<Words>;
  using FloatLanes = hn::Vec<Floats>;

  template <class D>
  static HWY_INLINE hn::Vec<D> load(D d, const std::byte* bytes) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(d, read_unaligned<hn::TFromD<D>>(bytes));
#else
    const hn::Repartition<std::uint8_t, D> as_bytes;
    return hn::BitCast(d, hn::LoadU(as_bytes, reinterpret_cast<const std::uint8_t*>(bytes)));
#endif
  }

  static HWY_INLINE WordLanes word(std::uint32_t value) { return hn::Set(Words(), value); }

  static HWY_INLINE WordLanes load_formats(const std::byte* bytes) {
    return hn::PromoteTo(Words(), load(hn::Rebind<std::uint16_t, Floats>(), bytes));
  }

  /// As `KnotBase::value`.
  static HWY_INLINE FloatLanes bases(const std::byte* bytes) {
    const auto bits = hn::PromoteTo(Ints(), load(hn::Rebind<std::int16_t, Floats>(), bytes));
    const WordLanes shift = hn::ShiftLeft<2>(hn::BitCast(Words(), bits)) & word(12);
    return hn::ConvertTo(
        Floats(), hn::BitCast(Ints(), hn::BitCast(Words(), hn::ShiftRight<2>(bits)) << shift));
  }

  /// Finds a vector's fields in any row. Four fields span 12 bytes at most, so one 16-byte load and
  /// a shuffle put each in a lane. They stay shifted by up to 7 bits, which `shifted_step` undoes.
  class Fields {
   public:
    /// Moves `row` on to the next vector's first byte.
    HWY_INLINE Fields(const std::byte* formats, std::size_t first, const std::byte*& row) {
      const WordLanes format = load_formats(formats + 2 * first);
#if HWY_TARGET == HWY_SCALAR
      const unsigned start_bit = read_unaligned<KnotFormat>(formats - 2, first).next_start(first);
      const WordLanes start = word(start_bit);
      fours_[0] = row + start_bit / 8;
      if (first % 4 == 3) row += read_unaligned<KnotFormat>(formats, first).end() / 8;
#else
      HWY_ALIGN static constexpr std::uint32_t start_masks[4] = {
          7, KnotFormat::end_mask, KnotFormat::end_mask, KnotFormat::end_mask};
      const WordLanes start =
          load_formats(formats + 2 * first - 2) & hn::LoadDup128(Words(), start_masks);
      HWY_ALIGN static constexpr std::uint32_t low_bytes[4] = {0, 0x04040404, 0x08080808,
                                                               0x0c0c0c0c};
      bytes_ = hn::TableLookupBytes(hn::ShiftRight<3>(start), hn::LoadDup128(Words(), low_bytes)) +
               word(0x03020100);
      // Lanes past the stream's end hold any bytes, and only the emulation minds a wild index.
      if (HWY_TARGET == HWY_EMU128) bytes_ = bytes_ & word(0x0f0f0f0f);
      for (std::size_t four = 0; four < lanes / 4; ++four) {
        fours_[four] = row;
        row += read_unaligned<KnotFormat>(formats, first + 4 * four + 3).end() / 8;
      }
#endif
      const WordLanes shift = start & word(7);
      mask_ = (word(1) << ((format - start + shift) & word(31))) - (word(1) << shift);
      const WordLanes step_bits =
          hn::ShiftLeft<KnotFormat::step_shift>(format & word(KnotFormat::step_mask)) +
          word(KnotFormat::smallest_step);
      step = hn::BitCast(Floats(), step_bits);
      shifted_step = hn::BitCast(Floats(), step_bits - hn::ShiftLeft<23>(shift));
    }

    /// The fields of the row that lies `offset` bytes on.
    HWY_INLINE FloatLanes read(std::size_t offset) const {
      WordLanes spread = load_fours(Words(), fours_, offset);
#if HWY_TARGET != HWY_SCALAR
      spread = hn::TableLookupBytes(spread, bytes_);
#endif
      return hn::ConvertTo(Floats(), hn::BitCast(Ints(), spread & mask_));
    }

    FloatLanes step;
    FloatLanes shifted_step;

   private:
    template <class D>
    static HWY_INLINE hn::Vec<D> load_fours(D d, const std::byte* const* fours,
                                            std::size_t offset) {
#if HWY_TARGET != HWY_SCALAR
      if constexpr (hn::MaxLanes(D()) > 4) {
        const hn::Half<D> half;
        return hn::Combine(d, load_fours(half, fours + hn::MaxLanes(half) / 4, offset),
                           load_fours(half, fours, offset));
      } else  // NOLINT(readability-else-after-return)
#endif
        return load(d, fours[0] + offset);
    }

    const std::byte* fours_[(lanes + 3) / 4];
    WordLanes bytes_;
    WordLanes mask_;
  };
};

HWY_INLINE void scatter(const std::byte* channels, const float* values, std::size_t count,
                        float* HWY_RESTRICT out) {
  constexpr std::size_t run = 8;
  if (count < run) {
    for (std::size_t i = 0; i < count; ++i)
      out[read_unaligned<std::uint16_t>(channels, i)] = values[i];
    return;
  }
  // The last run overlaps the one before, which costs less than a loop of its own would.
  for (std::size_t next = 0; next < count; next += run) {
    const std::size_t first = std::min(next, count - run);
    // All the loads come first, so that none waits to learn where a store goes.
    std::size_t places[run];
    float batch[run];
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < run; ++i) {
      places[i] = read_unaligned<std::uint16_t>(channels, first + i);
      batch[i] = values[first + i];
    }
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < run; ++i) out[places[i]] = batch[i];
  }
}

/// Writes each channel that the block holds to `out[channel]`, and leaves the others.
HWY_INLINE void decode_block(KeyCursor cursor, float* out) {
  HWY_ALIGN float values[max_part_channels + StreamDecoder::lanes];
  const std::byte* at = cursor.at;
  for (bool more = true; more;) {
    const auto header = read_unaligned<PartHeader>(at);
    const auto& [linear, arches, coarse, fine] = header.streams;
    const std::byte* channels = at + sizeof header;
    at = channels + 2 * header.channels();
    StreamDecoder::decode<linear_stream>(at, linear, cursor.fraction, values);
    StreamDecoder::decode<arch_stream>(at, arches, cursor.fraction, values);
    float* next = values + linear.channels - header.trends;
    StreamDecoder::decode<coarse_spline_stream>(at, coarse, cursor.fraction, next, header.trends);
    next += coarse.channels;
    StreamDecoder::decode<fine_spline_stream>(at, fine, cursor.fraction, next);
    StreamDecoder::constants(at, header.constants, next + fine.channels);
    scatter(channels, values, header.channels(), out);
    more = header.more_parts != 0;
  }
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
