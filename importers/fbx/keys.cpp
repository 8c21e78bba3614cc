#include "importers/fbx/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace animkiln::importers::fbx {
namespace {

namespace flag {
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t constant_next = 0x100;
constexpr std::uint32_t tcb = 0x200;
constexpr std::uint32_t stored_slopes = 0x400;
constexpr std::uint32_t flat_beside_flat = 0x1000;
constexpr std::uint32_t time_independent = 0x2000;
constexpr std::uint32_t no_overshoot = 0x4000;
constexpr std::uint32_t right_weight = 0x1000000;
constexpr std::uint32_t next_left_weight = 0x2000000;
}  // namespace flag

constexpr int first_version_with_float_bits = 7200;
constexpr std::size_t most_keys = 2'000'000;

/// What a run of keys shares.
struct Attribute {
  std::uint32_t flags = 0;
  std::array<float, 3> data{};

  bool has(std::uint32_t bit) const { return (flags & bit) != 0; }
  double weight(std::uint32_t bit, int shift) const {
    const std::uint32_t packed = std::bit_cast<std::uint32_t>(data[2]) >> shift & 0xFFFFU;
    return has(bit) ? std::min(packed / 10'000.0, 1.0) : Tangent().weight;
  }
};

/// The lines from a key to its neighbours. A missing neighbour is no time away.
struct Secants {
  double before = 0, after = 0;
  double seconds_before = 0, seconds_after = 0;

  bool at_end() const { return seconds_before <= 0 || seconds_after <= 0; }
};

std::uint32_t to_bits(double number) {
  return std::abs(number) < 9e18 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                                 : 0;
}

float to_float(double number) {
  constexpr double largest = std::numeric_limits<float>::max();
  return std::abs(number) <= largest ? static_cast<float>(number)
                                     : std::numeric_limits<float>::quiet_NaN();
}

Secants secants_at(const std::vector<Key>& keys, std::size_t i, double ticks_per_second) {
  Secants s;
  if (i > 0) s.seconds_before = (keys[i].tick - keys[i - 1].tick) / ticks_per_second;
  if (i + 1 < keys.size()) s.seconds_after = (keys[i + 1].tick - keys[i].tick) / ticks_per_second;
  if (s.seconds_before > 0) s.before = (keys[i].value - keys[i - 1].value) / s.seconds_before;
  if (s.seconds_after > 0) s.after = (keys[i + 1].value - keys[i].value) / s.seconds_after;
  return s;
}

/// Kochanek and Bartels' tangents.
void set_tcb_slopes(Key& key, const Secants& s, const Attribute& attribute) {
  const auto [tension, continuity, bias] = attribute.data;
  const double share = (s.at_end() ? 1 : 0.5) * (1.0 - tension);
  const double before = share * (1.0 + bias) * s.before;
  const double after = share * (1.0 - bias) * s.after;
  key.left.slope = before * (1.0 - continuity) + after * (1.0 + continuity);
  key.right.slope = before * (1.0 + continuity) + after * (1.0 - continuity);
}

/// What a bias adds past 500 percent, however flat the curve is.
double excess_slope(double percent, double direction) {
  const double excess = std::max(std::abs(percent) / 100 - 5, 0.0);
  return std::copysign(40 * excess * excess, direction);
}

/// Leans a slope toward the secant after the key, or for a negative percentage the one before.
double biased(double slope, const Secants& s, double percent) {
  const double gap = (percent > 0 ? s.after : s.before) - slope;
  return slope + gap * std::abs(percent) / 100 +
         excess_slope(percent, std::abs(gap) > 1e-5 ? gap : percent);
}

double without_overshoot(double slope, const Secants& s, const Key& key) {
  const double sign = slope < 0 ? -1 : 1;
  const auto cap = [&](double secant, double weight) {
    return weight > 0 ? std::max(sign * secant, 0.0) / weight : 0;
  };
  return sign * std::min({std::abs(slope), cap(s.before, key.left.weight),
                          cap(s.after, key.right.weight)});
}

double automatic_slope(const Key& key, const Secants& s, const Attribute& attribute, double bias) {
  if (s.at_end()) {
    if (attribute.has(flag::no_overshoot)) return 0;
    const double excess = attribute.has(flag::time_independent) ? 0 : excess_slope(bias, bias);
    return s.before + s.after + excess;
  }
  if (attribute.has(flag::flat_beside_flat) && (s.before == 0 || s.after == 0)) return 0;
  const double along = s.seconds_before / (s.seconds_before + s.seconds_after);
  double slope = s.before * along + s.after * (1 - along);
  if (!attribute.has(flag::time_independent)) {
    slope = biased((slope + s.before * (1 - along) + s.after * along) / 2, s, bias);
  }
  return attribute.has(flag::no_overshoot) ? without_overshoot(slope, s, key) : slope;
}

/// Finishes `key`, whose left tangent the key before it has stored, and gives the next one's.
Tangent shape_key(Key& key, const Secants& s, const Attribute& attribute) {
  if (attribute.has(flag::constant)) {
    key.interpolation =
        attribute.has(flag::constant_next) ? Interpolation::hold_next : Interpolation::hold;
    return {};
  }
  if (!attribute.has(flag::cubic)) {
    key.right = {s.after};
    return key.right;
  }
  key.interpolation = Interpolation::cubic;
  key.right = {attribute.data[0], attribute.weight(flag::right_weight, 0)};
  if (attribute.has(flag::tcb)) {
    set_tcb_slopes(key, s, attribute);
    return {};
  }
  if (!attribute.has(flag::stored_slopes)) {
    // An automatic key stores biases in place of slopes.
    key.left.slope = automatic_slope(key, s, attribute, -key.left.slope);
    key.right.slope = automatic_slope(key, s, attribute, key.right.slope);
  }
  return {attribute.data[1], attribute.weight(flag::next_left_weight, 16)};
}

/// One for each key, or fewer if the runs are too short. A curve without any is linear.
std::vector<Attribute> read_attributes(Document& document, const Record& curve, std::size_t keys) {
  if (!curve["KeyAttrFlags"]) return std::vector<Attribute>(keys);
  const std::vector<double> flags = document.numbers(curve["KeyAttrFlags"]);
  const std::vector<double> data = document.numbers(curve["KeyAttrDataFloat"]);
  const std::vector<double> runs = document.numbers(curve["KeyAttrRefCount"]);
  const bool as_bits = !document.binary() && document.version() >= first_version_with_float_bits;

  std::vector<Attribute> attributes;
  for (std::size_t run = 0; run < std::min({flags.size(), data.size() / 4, runs.size()}); ++run) {
    Attribute attribute{to_bits(flags[run])};
    for (std::size_t i = 0; i < attribute.data.size(); ++i) {
      const double stored = data[run * 4 + i];
      const bool bits = as_bits && stored == std::floor(stored);
      attribute.data[i] = bits ? std::bit_cast<float>(to_bits(stored)) : to_float(stored);
    }
    const std::size_t length = std::min<std::size_t>(to_bits(runs[run]), keys - attributes.size());
    attributes.insert(attributes.end(), length, attribute);
  }
  return attributes;
}

Extrapolation read_extrapolation(const Record& record) {
  constexpr std::string_view letters = "CKRMA";  // In the order of the modes.
  const Record& type = record["Type"];
  const char letter =
      type.string().empty() ? static_cast<char>(type.integer()) : type.string().front();
  const std::size_t mode = letters.find(letter);
  if (mode == std::string_view::npos) return {};
  return {static_cast<Extrapolation::Mode>(mode), record["Repetition"].integer(0, -1)};
}

bool is_finite(const Key& key) {
  return std::abs(key.tick) < 1e19 && std::isfinite(key.value + key.left.slope + key.right.slope);
}

}  // namespace

std::optional<Keys> read_keys(Scene& scene, const Object& curve, double ticks_per_second,
                              const Place& place, std::string_view what) {
  const auto fail = [&](std::string_view code, const std::string& cause, const char* advice) {
    scene.diagnostics.error(code, place, fmt::format("the curve of {} {}", what, cause), advice);
    return std::nullopt;
  };
  const Record& record = *curve.record;
  const std::vector<double> ticks = scene.document.numbers(record["KeyTime"]);
  const std::vector<double> values = scene.document.numbers(record["KeyValueFloat"]);
  if (ticks.size() > most_keys) {
    return fail("too-large", fmt::format("has more than {} keys", most_keys), "Split the take.");
  }
  const std::vector<Attribute> attributes = read_attributes(scene.document, record, ticks.size());
  if (values.size() != ticks.size() || attributes.size() != ticks.size()) {
    return fail("damaged-file",
                fmt::format("has {} times, {} values and {} attributes", ticks.size(),
                            values.size(), attributes.size()),
                "Export it again.");
  }

  Keys result{std::vector<Key>(ticks.size()), read_extrapolation(record["Pre-Extrapolation"]),
              read_extrapolation(record["Post-Extrapolation"])};
  std::vector<Key>& keys = result.keys;
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {ticks[i], to_float(values[i])};
  Tangent left;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].left = left;
    left = shape_key(keys[i], secants_at(keys, i, ticks_per_second), attributes[i]);
    const double seconds = ticks[i] / ticks_per_second;
    if (!is_finite(keys[i])) {
      return fail("not-finite", fmt::format("has a number that is not finite near {:g} s", seconds),
                  "Delete or fix that key, and export again.");
    }
    if (i > 0 && ticks[i] < ticks[i - 1]) {
      return fail("keys-out-of-order",
                  fmt::format("has keys out of order: {:g} s follows {:g} s", seconds,
                              ticks[i - 1] / ticks_per_second),
                  "Bake the animation, and export again.");
    }
  }
  return result;
}

}  // namespace animkiln::importers::fbx
