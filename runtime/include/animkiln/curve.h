#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/ease.h>
#include <animkiln/math.h>
#include <animkiln/playback.h>
#include <animkiln/value.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

// In every curve, keys sort stably by time, the first and last values hold outside them, a key's
// ease shapes the way to that key, and without keys the value is zero.
namespace animkiln {

/// `cubic` passes smoothly through the keys, with the slope at each taken from its neighbours.
enum class Interpolation : std::uint8_t { linear, step, cubic };

struct CurveKey {
  double time = 0;
  Value value{};
  Ease ease{};
};

struct CurveDesc {
  std::vector<CurveKey> keys{};  ///< All of one type, in any order.
  Interpolation interpolation = Interpolation::linear;
  std::optional<ValueType> type{};  ///< By default the first key's.
  float turn = 2 * pi;              ///< A whole turn in the values' unit, for `Ease::clerp`; or 0.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const CurveDesc& desc);

namespace detail {
struct CurveAccess;
}

/// The keys of a baked curve, where they lie: a `Curve`'s, or those inside another asset.
class ANIMKILN_API CurveView {
 public:
  ValueType type() const { return type_; }
  Interpolation interpolation() const { return interpolation_; }
  std::size_t key_count() const { return times_.size(); }
  /// In order of time. A default key for an index out of range.
  CurveKey key(std::size_t index) const;
  /// The last key's time, or 0.
  double end_time() const { return times_.empty() ? 0 : times_.back(); }

  /// NaN counts as before the first key.
  Value sample(double time) const { return sample(time, type_); }
  /// `curve.sample<Vec3>(time)`. Four numbers mix as what is asked for: a rotation or a colour.
  template <class T>
  T sample(double time) const {
    return sample(time, value_type_of<T>).template as<T>();
  }

 private:
  friend struct detail::CurveAccess;
  Value sample(double time, ValueType as) const;

  std::span<const double> times_;
  const float* numbers_ = nullptr;
  const Ease* eases_ = nullptr;  ///< Null if every key's is linear.
  float turn_ = 0;
  ValueType type_ = ValueType::scalar;
  Interpolation interpolation_ = Interpolation::linear;
};

/// A named curve in a bundle.
class ANIMKILN_API Curve : public Asset, public CurveView {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("CURV");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Curve> from(const Asset& asset);

 private:
  Curve(const Asset& asset, const CurveView& keys) : Asset(asset), CurveView(keys) {}
};

/// Mixes rotations on the short arc, and anything else with the `lerp` of its own namespace.
struct DefaultMix {
  Quat operator()(Quat a, Quat b, float t) const { return slerp(normalize(a), normalize(b), t); }
  double operator()(double a, double b, float t) const { return a + (b - a) * t; }
  template <class T>
  T operator()(const T& a, const T& b, float t) const {
    return lerp(a, b, t);
  }
};

namespace detail {

/// Which key a time lies after, and how far it is on the way to the next.
struct KeySpan {
  std::size_t from = 0;
  float t = 0;
  bool between = false;  ///< If not, the key at `from` holds.
};
/// `times` is sorted and not empty.
ANIMKILN_API KeySpan find_keys(std::span<const double> times, double time);

}  // namespace detail

/// A curve made in code, of any type. `mix(a, b, t)` gives the value between two keys, where `t`
/// has been eased and may overshoot. `Ease::clerp` is linear here: angles are the mix's to wrap.
template <class T, class Mix = DefaultMix>
class CurveOf {
 public:
  explicit CurveOf(Mix mix = {}) : mix_(std::move(mix)) {}

  /// A key whose time is not finite is ignored.
  CurveOf& add(double time, T value, Ease ease = {}) {
    if (!std::isfinite(time)) return *this;
    std::size_t place = times_.size();
    while (place > 0 && times_[place - 1] > time) --place;
    times_.insert(times_.begin() + static_cast<std::ptrdiff_t>(place), time);
    keys_.insert(keys_.begin() + static_cast<std::ptrdiff_t>(place), {std::move(value), ease});
    return *this;
  }

  std::size_t key_count() const { return keys_.size(); }
  double end_time() const { return times_.empty() ? 0 : times_.back(); }

  T sample(double time) const {
    if (keys_.empty()) return zero();
    const detail::KeySpan span = detail::find_keys(times_, time);
    const T& from = keys_[span.from].value;
    if (!span.between) return from;
    const Key& to = keys_[span.from + 1];
    return mix_(from, to.value, to.ease(span.t));
  }

 private:
  struct Key {
    T value;
    Ease ease;
  };

  static T zero() {
    if constexpr (std::is_same_v<T, Color>) return {0, 0, 0, 0};
    return T{};
  }

  std::vector<double> times_;
  std::vector<Key> keys_;
  Mix mix_;
};

}  // namespace animkiln
