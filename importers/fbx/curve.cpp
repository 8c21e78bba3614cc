#include "importers/fbx/curve.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace animkiln::importers::fbx {
namespace {

using Mode = Extrapolation::Mode;

constexpr float third = 1.0F / 3;
// Longer than the slack with which playback reaches a time, and far shorter than a frame.
constexpr double instant_seconds = 1e-4;

float narrow(double value) {
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -largest, largest));
}

bool differ(double a, double b, double period = 0) {
  const double gap = period > 0 ? std::remainder(a - b, period) : a - b;
  return std::abs(gap) > 1e-6 * std::max({1.0, std::abs(a), std::abs(b)});
}

double bezier(double p0, double p1, double p2, double p3, double t) {
  const double s = 1 - t;
  return p0 + t * (3 * s * (s * (p1 - p0) + t * (p2 - p0)) + t * t * (p3 - p0));
}

/// Where the Bézier through 0, `x1`, `x2` and 1 reaches `x`: Newton's method within a bracket.
double solve_time(double x1, double x2, double x) {
  double low = 0, high = 1, t = x;
  for (int step = 0; step < 60; ++step) {
    const double miss = bezier(0, x1, x2, 1, t) - x;
    if (std::abs(miss) < 1e-14) break;
    (miss < 0 ? low : high) = t;
    const double s = 1 - t;
    const double slope = 3 * (s * s * x1 + 2 * s * t * (x2 - x1) + t * t * (1 - x2));
    const double next = slope > 0 ? t - miss / slope : low;
    t = next > low && next < high ? next : (low + high) / 2;
  }
  return t;
}

/// The last item that has started by `time`, or the first.
template <class Item>
const Item* current(const std::vector<Item>& items, double time) {
  const auto next = std::upper_bound(items.begin() + 1, items.end(), time,
                                     [](double t, const Item& item) { return t < item.start; });
  return &*std::prev(next);
}

}  // namespace

/// Walks the keys in time order, once for each cycle that touches the take. Cycle 0 is the keys
/// themselves. All times here are whole ticks, so that seams meet exactly.
class Curve::Layout {
 public:
  Layout(Curve& curve, const Keys& keys, const TickSpan& take, Document& document)
      : curve_(curve), keys_(keys), take_(take), document_(document) {}

  void run() {
    const double first_cycle = -cycles(keys_.before);
    const double last_cycle = cycles(keys_.after);
    double low = 0, high = 0;
    if (period_ > 0) {
      // One cycle earlier too: its end is the value on a seam at the take's start.
      low = std::clamp(cycle_at(take_.start) - 1, first_cycle, last_cycle);
      high = std::clamp(cycle_at(take_.stop), first_cycle, last_cycle);
    }
    const double count = std::min(high - low + 1, 1e15);
    if (count > 3) document_.spend(static_cast<std::size_t>(count), sizeof(Piece));

    if (low == first_cycle) add_lead_in(low);
    for (std::int64_t i = 0; static_cast<double>(i) < count; ++i) {
      const double cycle = low + static_cast<double>(i);
      // Up to the last key's own time, a seam shows the end of the cycle before it.
      const bool seam_shows_end = cycle > first_cycle && cycle <= 1 && cycle != 0;
      add_cycle(cycle, seam_shows_end ? end_value(cycle - 1) : start_value(cycle));
    }
    add_lead_out(high, high == last_cycle);
  }

 private:
  double cycles(const Extrapolation& extrapolation) const {
    const bool repeats = extrapolation.mode != Mode::hold && extrapolation.mode != Mode::slope;
    if (!repeats || period_ <= 0) return 0;
    return extrapolation.count < 0 ? HUGE_VAL : static_cast<double>(extrapolation.count);
  }
  double cycle_at(double tick) const { return std::floor((tick - first_.tick) / period_); }
  Mode mode(double cycle) const { return cycle < 0 ? keys_.before.mode : keys_.after.mode; }
  bool mirrored(double cycle) const {
    return mode(cycle) == Mode::mirror && std::fmod(cycle, 2) != 0;
  }
  double lift(double cycle) const {
    return mode(cycle) == Mode::accumulate ? cycle * (last_.value - first_.value) : 0;
  }
  double start_value(double cycle) const {
    return (mirrored(cycle) ? last_ : first_).value + lift(cycle);
  }
  double end_value(double cycle) const {
    return (mirrored(cycle) ? first_ : last_).value + lift(cycle);
  }

  static Piece line(double from, double to) {
    const double handle = (to - from) / 3;
    return {.from = narrow(from), .to = narrow(to), .out = narrow(handle), .in = narrow(-handle)};
  }

  Piece between(const Key& a, const Key& b, double raised) const {
    const double from = a.value + raised, to = b.value + raised;
    if (a.interpolation == Interpolation::hold) return line(from, from);
    if (a.interpolation == Interpolation::hold_next) return line(to, to);
    if (a.interpolation == Interpolation::linear) return line(from, to);
    const double seconds = (b.tick - a.tick) / take_.ticks_per_second;
    return {.from = narrow(from),
            .to = narrow(to),
            .out = narrow(a.right.slope * a.right.weight * seconds),
            .in = narrow(-b.left.slope * b.left.weight * seconds),
            .out_weight = narrow(a.right.weight),
            .in_weight = narrow(b.left.weight)};
  }

  void add_lead_in(double cycle) {
    const double end = first_.tick + cycle * period_;
    const double slope = keys_.before.mode == Mode::slope ? first_.right.slope : 0;
    const double to = start_value(cycle);
    const double from = to - slope * take_.seconds_at(end);
    add(take_.start, end, line(from, to), from);
  }

  void add_cycle(double cycle, double value_on_seam) {
    const std::vector<Key>& keys = keys_.keys;
    const bool backward = mirrored(cycle);
    const double start = first_.tick + cycle * period_;
    const auto tick_of = [&](const Key& key) {
      return start + (backward ? last_.tick - key.tick : key.tick - first_.tick);
    };
    for (std::size_t step = 0; step + 1 < keys.size(); ++step) {
      const std::size_t i = backward ? keys.size() - 2 - step : step;
      Piece piece = between(keys[i], keys[i + 1], lift(cycle));
      if (backward) {
        piece = {0, piece.to, piece.from, piece.in, piece.out, piece.in_weight, piece.out_weight};
      }
      const Key& leaves = keys[backward ? i + 1 : i];
      const Key& reaches = keys[backward ? i : i + 1];
      add(tick_of(leaves), tick_of(reaches), piece,
          step == 0 ? value_on_seam : leaves.value + lift(cycle));
    }
  }

  /// Also closes the list: its last piece only marks where the one before it ends.
  void add_lead_out(double cycle, bool is_last_cycle) {
    if (is_last_cycle) {
      const double start = last_.tick + cycle * period_;
      const double end = std::max(start, take_.stop) + take_.ticks_per_second;
      const double slope = keys_.after.mode == Mode::slope ? last_.left.slope : 0;
      const double from = end_value(cycle);
      add(start, end, line(from, from + slope * (end - start) / take_.ticks_per_second), from);
    }
    const double value = curve_.pieces_.empty() ? end_value(cycle) : curve_.pieces_.back().to;
    curve_.pieces_.push_back(line(value, value));
    curve_.pieces_.back().start = take_.seconds_at(reached_);
  }

  void add(double start, double end, Piece piece, double value_at_start) {
    if (end <= take_.start || start > take_.stop) return;
    // An empty piece counts too, or a repeated heap of keys at one time would take for ever.
    document_.spend(1, sizeof(Piece));
    if (end <= start) return;
    piece.start = take_.seconds_at(start);
    curve_.pieces_.push_back(piece);
    reached_ = end;
    if (start < take_.start || !differ(value_at_start, piece.from)) return;
    document_.spend(1, sizeof(Instant));
    const double length = std::min(instant_seconds, (end - start) / take_.ticks_per_second / 2);
    curve_.instants_.push_back({piece.start, piece.start + length, narrow(value_at_start)});
  }

  Curve& curve_;
  const Keys& keys_;
  const TickSpan& take_;
  Document& document_;
  const Key& first_ = keys_.keys.front();
  const Key& last_ = keys_.keys.back();
  const double period_ = last_.tick - first_.tick;
  double reached_ = 0;
};

Curve::Curve(const Keys& keys, const TickSpan& take, Document& document)
    : constant_(keys.keys.front().value) {
  const auto is_flat = [&](const Key& key) {
    return key.value == constant_ && key.left.slope == 0 && key.right.slope == 0;
  };
  if (keys.keys.size() == 1 || std::all_of(keys.keys.begin(), keys.keys.end(), is_flat)) return;
  Layout(*this, keys, take, document).run();
  pieces_.shrink_to_fit();
}

double Curve::at(double time) const {
  if (pieces_.empty()) return constant_;
  if (!instants_.empty()) {
    const Instant* instant = current(instants_, time);
    if (time >= instant->start && time < instant->end) return instant->value;
  }
  return on_pieces(time);
}

double Curve::on_pieces(double time) const {
  const Piece* piece = current(pieces_, time);
  if (piece == &pieces_.back() || time <= piece->start) return piece->from;
  double t = (time - piece->start) / (piece[1].start - piece->start);
  if (piece->out_weight != third || piece->in_weight != third) {
    t = solve_time(piece->out_weight, 1.0 - piece->in_weight, t);
  }
  const double from = piece->from, to = piece->to;
  return bezier(from, from + piece->out, to + piece->in, to, t);
}

void Curve::append_corners(std::vector<double>& times) const {
  for (const Piece& piece : pieces_) times.push_back(piece.start);
}

void Curve::append_jumps(std::vector<double>& times, double period) const {
  auto instant = instants_.begin();
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    const bool has_instant = instant != instants_.end() && instant->start == piece.start;
    const float shown = has_instant ? instant->value : piece.from;
    if (i > 0 && differ(pieces_[i - 1].to, shown, period)) times.push_back(piece.start);
    if (!has_instant) continue;
    if (differ(shown, piece.from, period)) times.push_back(instant->end);
    ++instant;
  }
}

}  // namespace animkiln::importers::fbx
