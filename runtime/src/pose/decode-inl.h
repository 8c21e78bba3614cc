// Decodes one moment of a block (see block_format.h), eight channels at once.
#if defined(ANIMKILN_POSE_DECODE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_DECODE_INL_H
#undef ANIMKILN_POSE_DECODE_INL_H
#else
#define ANIMKILN_POSE_DECODE_INL_H
#endif

#include <hwy/highway.h>

#include "runtime/src/pose/block_format.h"
#include "runtime/src/pose/pose_access.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Writes each channel that the block holds to `out[channel * Stride]`, and leaves the others.
template <std::size_t Stride>
class BlockDecoder {
 public:
  static HWY_INLINE void decode(BlockMoment moment, std::size_t spare_channel, float* out) {
    const auto header = read_unaligned<BlockHeader>(moment.block);
    BlockDecoder decoder(moment, spare_channel, out);
    decoder.constants(header.constants);
    decoder.stream<linear_stream>(header.streams[linear_stream]);
    decoder.stream<fine_spline_stream>(header.streams[fine_spline_stream]);
    decoder.stream<coarse_spline_stream>(header.streams[coarse_spline_stream]);
    decoder.stream<arch_stream>(header.streams[arch_stream]);
  }

 private:
  using Floats = hn::CappedTag<float, 8>;
  using Words = hn::RebindToUnsigned<Floats>;
  using Ints = hn::RebindToSigned<Floats>;
  using WordLanes = hn::Vec<Words>;
  static constexpr std::size_t lanes = hn::MaxLanes(Floats());

  HWY_INLINE BlockDecoder(BlockMoment moment, std::size_t spare_channel, float* out)
      : at_(moment.block + sizeof(BlockHeader)),
        fraction_(moment.fraction),
        spare_(static_cast<std::uint32_t>(spare_channel)),
        out_(out) {}

  template <class D>
  static HWY_INLINE hn::Vec<D> load(D d, const std::byte* bytes) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(d, read_unaligned<hn::TFromD<D>>(bytes));
#else
    const hn::Repartition<std::uint8_t, D> as_bytes;
    return hn::BitCast(d, hn::LoadU(as_bytes, reinterpret_cast<const std::uint8_t*>(bytes)));
#endif
  }

  static HWY_INLINE WordLanes load_shorts(const std::byte* bytes) {
    return hn::PromoteTo(Words(), load(hn::Rebind<std::uint16_t, Floats>(), bytes));
  }

  /// Finds a group's fields in any row. Four fields span 12 bytes at most, so one 16-byte load and
  /// a shuffle put each in a lane.
  class Fields {
   public:
    /// Moves `bit` past the group.
    HWY_INLINE Fields(const std::byte* formats, WordLanes widths, std::size_t& bit) {
      const Words words;
      const WordLanes one = hn::Set(words, 1);
      mask_ = (one << widths) - one;
#if HWY_TARGET == HWY_SCALAR
      starts_[0] = bit / 8;
      shift_ = hn::Set(words, bit % 8);
      bit += read_unaligned<KnotFormat>(formats).width();
#else
      const hn::Repartition<std::uint64_t, hn::Rebind<std::uint16_t, Floats>> quads;
      auto offsets = hn::Set(quads, quad_offsets(formats, 0, bit));
      if constexpr (lanes == 8) {
        offsets =
            hn::InterleaveLower(quads, offsets, hn::Set(quads, quad_offsets(formats, 1, bit)));
      }
      const WordLanes bits =
          hn::PromoteTo(words, hn::BitCast(hn::Rebind<std::uint16_t, Floats>(), offsets));
      shift_ = bits & hn::Set(words, 7);
      bytes_ = hn::ShiftRight<3>(bits) * hn::Set(words, 0x01010101) + hn::Set(words, 0x03020100);
#endif
    }

    HWY_INLINE hn::Vec<Ints> read(const std::byte* row) const {
#if HWY_TARGET == HWY_SCALAR
      const WordLanes spread = load(Words(), row + starts_[0]);
#else
      const WordLanes spread = hn::TableLookupBytes(load_quads(Words(), row), bytes_);
#endif
      return hn::BitCast(Ints(), (spread >> shift_) & mask_);
    }

   private:
    /// One multiplication sums four widths that lie 16 bits apart.
    HWY_INLINE std::uint64_t quad_offsets(const std::byte* formats, std::size_t quad,
                                          std::size_t& bit) {
      constexpr std::uint64_t each = 0x0001000100010001;
      const auto widths =
          read_unaligned<std::uint64_t>(formats, quad) & (KnotFormat::width_mask * each);
      const std::uint64_t sums = widths * each;
      const std::uint64_t offsets = (sums << 16) + bit % 8 * each;
      starts_[quad] = bit / 8;
      bit += sums >> 48;
      return offsets;
    }

#if HWY_TARGET != HWY_SCALAR
    template <class D>
    HWY_INLINE hn::Vec<D> load_quads(D d, const std::byte* row) const {
      if constexpr (hn::MaxLanes(D()) == 8) {
        const hn::Half<D> half;
        return hn::Combine(d, load(half, row + starts_[1]), load(half, row + starts_[0]));
      } else {
        return load(d, row + starts_[0]);
      }
    }
#endif

    std::size_t starts_[2] = {};
    WordLanes bytes_;
    WordLanes shift_;
    WordLanes mask_;
  };

  /// Lanes past `count` hold whatever followed in the block, and go to the spare channel.
  template <bool Add>
  HWY_INLINE void scatter(hn::Vec<Floats> values, const std::byte* channels, std::size_t count) {
    const Words words;
    const WordLanes targets = hn::IfThenElse(hn::FirstN(words, HWY_MIN(count, lanes)),
                                             load_shorts(channels), hn::Set(words, spare_));
    HWY_ALIGN std::uint32_t offsets[lanes];
    HWY_ALIGN float numbers[lanes];
    hn::Store(hn::ShiftLeft<std::countr_zero(Stride)>(targets), words, offsets);
    hn::Store(values, Floats(), numbers);
    keep_in_memory(offsets, numbers);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      out_[offsets[lane]] = Add ? out_[offsets[lane]] + numbers[lane] : numbers[lane];
    }
  }

  /// Reading lanes back from memory is quicker than the shuffles that a compiler would choose.
  static HWY_INLINE void keep_in_memory([[maybe_unused]] std::uint32_t (&offsets)[lanes],
                                        [[maybe_unused]] float (&numbers)[lanes]) {
#ifdef __GNUC__
    asm("" : "+m"(offsets), "+m"(numbers));
#endif
  }

  HWY_INLINE void constants(std::size_t count) {
    for (std::size_t first = 0; first < count; first += lanes) {
      scatter<false>(load(Floats(), at_ + 2 * count + 4 * first), at_ + 2 * first, count - first);
    }
    at_ += count * channel_header_bytes;
  }

  template <Stream Kind>
  HWY_INLINE void stream(const StreamHeader& header) {
    constexpr std::size_t order = stream_order[Kind];
    const Floats floats;
    const Words words;
    const Ints ints;
    const std::size_t count = header.channels;
    const std::size_t row_bytes = header.row_bytes();
    const float position = fraction_ * header.segments;
    const int segment = std::min(static_cast<int>(position), header.segments - 1);
    const auto weights = knot_weights<order>(position - static_cast<float>(segment));

    std::size_t bit = 0;
    for (std::size_t first = 0; first < count; first += lanes) {
      const std::byte* rows = at_ + count * channel_header_bytes + segment * row_bytes;
      const std::byte* channels = at_ + 2 * first;
      const WordLanes format = load_shorts(channels + 2 * count);
      const Fields fields(channels + 2 * count, format & hn::Set(words, KnotFormat::width_mask),
                          bit);
      const auto base_shift =
          hn::ShiftRight<3>(format & hn::Set(words, KnotFormat::base_shift_mask));
      const auto base = hn::BitCast(
          ints, hn::BitCast(words, hn::PromoteTo(ints, load(hn::Rebind<std::int16_t, Floats>(),
                                                            channels + 4 * count)))
                    << base_shift);
      const auto step = hn::BitCast(floats, hn::ShiftLeft<KnotFormat::step_shift>(
                                                format & hn::Set(words, KnotFormat::step_mask)) +
                                                hn::Set(words, KnotFormat::smallest_step));

      auto sum = hn::ConvertTo(floats, fields.read(rows) + base) * hn::Set(floats, weights[0]);
      for (std::size_t knot = 1; knot < order; ++knot) {
        sum = sum + hn::ConvertTo(floats, fields.read(rows + knot * row_bytes) + base) *
                        hn::Set(floats, weights[knot]);
      }
      scatter<Kind == arch_stream>(sum * step, channels, count - first);
    }
    at_ += header.bytes(Kind);
  }

  const std::byte* at_;
  float fraction_;
  std::uint32_t spare_;
  float* HWY_RESTRICT out_;
};

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
