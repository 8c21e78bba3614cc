#include "importers/collada/curve.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace animkiln::importers::collada {
namespace {

using Interpolation = Curve::Interpolation;

double bezier(double a, double b, double c, double d, double s) {
  const double r = 1 - s;
  return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

/// A tangent is a time and a value for each number, or a value alone at a third of the interval.
/// A Bézier's is the control point, and a Hermite's the derivative along the segment.
double cubic_value(const Curve& curve, std::size_t key, std::size_t index, double fraction) {
  const double start = curve.times[key], interval = curve.times[key + 1] - start;
  const double from = curve.values.at(key, index), to = curve.values.at(key + 1, index);
  const bool is_hermite = curve.interpolations[key] == Interpolation::hermite;
  const bool has_times = curve.out_tangents.width != curve.values.width;
  const std::size_t column = has_times ? 2 * index + 1 : index;
  double out = curve.out_tangents.at(key, column), in = curve.in_tangents.at(key + 1, column);
  if (is_hermite) {
    out = from + out / 3;
    in = to - in / 3;
  }
  if (!has_times) return bezier(from, out, in, to, fraction);

  const double out_time = curve.out_tangents.at(key, column - 1);
  const double in_time = curve.in_tangents.at(key + 1, column - 1);
  // Within the interval, the control points cannot turn time back.
  const double x1 = std::clamp((is_hermite ? out_time / 3 : out_time - start) / interval, 0.0, 1.0);
  const double x2 =
      std::clamp((is_hermite ? interval - in_time / 3 : in_time - start) / interval, 0.0, 1.0);
  double s = 0.5;
  for (int halvings = 2; halvings < 42; ++halvings)
    s += std::ldexp(bezier(0, x1, x2, 1, s) < fraction ? 1.0 : -1.0, -halvings);
  return bezier(from, out, in, to, s);
}

bool is_cubic_kind(Interpolation kind) {
  return kind == Interpolation::bezier || kind == Interpolation::hermite;
}

class CurveReader {
 public:
  CurveReader(Document& document, pugi::xml_node sampler)
      : document_(document), sampler_(sampler) {}

  Curve read() {
    const KeyData input = read_keys("INPUT");
    if (input.width == 0) fail("damaged-file", "has no INPUT");
    const std::size_t count = input.numbers.size() / input.width;
    if (count > max_clip_frames + 1) {
      fail("too-many-frames",
           fmt::format("has {} keys, and the limit is {} frames", count, max_clip_frames));
    }
    for (std::size_t key = 0; key < count; ++key) curve_.times.push_back(input.at(key, 0));
    if (!std::is_sorted(curve_.times.begin(), curve_.times.end()))
      fail("keys-out-of-order", "has keys that are out of order");
    curve_.values = read_keys("OUTPUT");
    if (curve_.values.width == 0 || curve_.values.numbers.size() != count * curve_.values.width)
      fail("damaged-file", fmt::format("lacks one OUTPUT for each of its {} keys", count));
    read_interpolations();
    if (curve_.is_cubic()) read_tangents();
    check_extrapolation();
    return std::move(curve_);
  }

 private:
  [[noreturn]] void fail(std::string_view code, std::string_view what) const {
    document_.fail(code, sampler_,
                   fmt::format("the sampler \"{}\" {}", sampler_.attribute("id").value(), what));
  }

  pugi::xml_node source_of(const char* semantic) const {
    const pugi::xml_node input = sampler_.find_child_by_attribute("input", "semantic", semantic);
    return document_.find("source", input.attribute("source").value(), sampler_.parent());
  }

  KeyData read_keys(const char* semantic) {
    const pugi::xml_node source = source_of(semantic);
    const pugi::xml_node accessor = source.child("technique_common").child("accessor");
    pugi::xml_node array =
        document_.find("float_array", accessor.attribute("source").value(), source);
    if (!array) array = source.child("float_array");
    if (!array) return {};
    KeyData data{std::max(accessor.attribute("stride").as_uint(1), 1U), document_.numbers(array)};
    std::vector<double>& numbers = data.numbers;
    document_.spend(numbers.size());
    const std::size_t offset =
        std::min<std::size_t>(accessor.attribute("offset").as_uint(), numbers.size());
    const std::size_t held = (numbers.size() - offset) / data.width;
    const std::size_t count = accessor.attribute("count").as_ullong(held);
    if (count > held)
      fail("damaged-file", fmt::format("states {} {} values, but holds {}", count, semantic, held));
    numbers.erase(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(offset));
    numbers.resize(count * data.width);
    if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= FLT_MAX; }))
      fail("not-finite", fmt::format("has an {} that is not finite", semantic));
    return data;
  }

  void read_interpolations() {
    const pugi::xml_node source = source_of("INTERPOLATION");
    const std::vector<std::string_view> names = words_of(source.child("Name_array"));
    document_.spend(names.size());
    const std::size_t count = curve_.times.size();
    curve_.interpolations.resize(count, Interpolation::linear);
    for (std::size_t key = 0; key + 1 < count && !names.empty(); ++key) {
      // Some exporters write one name for each number of a key, or one for the whole curve.
      const std::size_t stride = std::max<std::size_t>(names.size() / count, 1);
      const std::string_view name = names[std::min(key * stride, names.size() - 1)];
      if (name == "STEP") {
        curve_.interpolations[key] = Interpolation::step;
      } else if (name == "BEZIER") {
        curve_.interpolations[key] = Interpolation::bezier;
      } else if (name == "HERMITE") {
        curve_.interpolations[key] = Interpolation::hermite;
      } else if (name != "LINEAR") {
        curve_.approximation = fmt::format("{} keys are joined by straight lines", name);
      }
    }
  }

  void read_tangents() {
    try {
      curve_.in_tangents = read_keys("IN_TANGENT");
      curve_.out_tangents = read_keys("OUT_TANGENT");
    } catch (const Refusal& refusal) {
      if (refusal.diagnostic.code == "too-large") throw;
    }
    const std::size_t width = curve_.out_tangents.width, needed = width * curve_.times.size();
    if ((width == curve_.values.width || width == 2 * curve_.values.width) &&
        curve_.in_tangents.width == width && curve_.in_tangents.numbers.size() >= needed &&
        curve_.out_tangents.numbers.size() >= needed) {
      return;
    }
    std::ranges::replace_if(curve_.interpolations, is_cubic_kind, Interpolation::linear);
    curve_.approximation =
        "BEZIER or HERMITE keys without valid tangents are joined by straight lines";
  }

  /// Collada 1.5 states it on the sampler, and Maya's exporter on the input.
  void check_extrapolation() {
    const pugi::xml_node maya = source_of("INPUT").child("technique");
    for (const std::string_view mode :
         {sampler_.attribute("pre_behavior").value(), sampler_.attribute("post_behavior").value(),
          maya.child_value("pre_infinity"), maya.child_value("post_infinity")}) {
      if (mode.empty() || mode == "CONSTANT" || mode == "UNDEFINED") continue;
      curve_.approximation = fmt::format("curves hold outside their keys, in place of {}", mode);
    }
  }

  Document& document_;
  pugi::xml_node sampler_;
  Curve curve_;
};

}  // namespace

void Curve::evaluate(double time, Side side, std::span<double> out) const {
  const auto next = side == Side::before ? std::lower_bound(times.begin(), times.end(), time)
                                         : std::upper_bound(times.begin(), times.end(), time);
  const auto key = static_cast<std::size_t>(std::max<std::ptrdiff_t>(next - times.begin(), 1) - 1);
  const bool holds = next == times.begin() || next == times.end() || time == times[key] ||
                     interpolations[key] == Interpolation::step;
  const double fraction = holds ? 0 : (time - times[key]) / (*next - times[key]);
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (holds) {
      out[i] = values.at(key, i);
    } else if (interpolations[key] == Interpolation::linear) {
      out[i] = std::lerp(values.at(key, i), values.at(key + 1, i), fraction);
    } else {
      out[i] = cubic_value(*this, key, i, fraction);
    }
  }
}

bool Curve::is_cubic() const { return std::ranges::any_of(interpolations, is_cubic_kind); }

void Curve::add_steps(std::vector<double>& steps) const {
  for (std::size_t key = 1; key < times.size(); ++key) {
    if (interpolations[key - 1] != Interpolation::step && times[key] != times[key - 1]) continue;
    const double* from = &values.numbers[(key - 1) * values.width];
    const double* to = from + values.width;
    if (times[key] > 0 && !std::equal(from, to, to)) steps.push_back(times[key]);
  }
}

Curve read_curve(Document& document, pugi::xml_node sampler) {
  return CurveReader(document, sampler).read();
}

}  // namespace animkiln::importers::collada
