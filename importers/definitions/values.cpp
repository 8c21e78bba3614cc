#include "importers/definitions/values.h"

#include <array>
#include <charconv>
#include <cmath>

namespace animkiln::importers::definitions {
namespace {

/// Fills `numbers` from a list of as many, or of `least` at least.
template <std::size_t Count>
std::array<float, Count> read_numbers(const Field& field, std::array<float, Count> numbers,
                                      std::string_view form, std::size_t least = Count) {
  if (!field.is_list() || field.size() < least || field.size() > Count) {
    field.wrong_type(form);
    return numbers;
  }
  std::size_t index = 0;
  for (const Field item : field.items()) {
    numbers[index] = item.real(numbers[index]);
    ++index;
  }
  return numbers;
}

/// Degrees as a list, or as `{"euler": [x, y, z]}`.
Vec3 read_euler(const Field& field) {
  const Vec3 angles = read_vec3(field.is_object() ? Object(field).required("euler") : field);
  return {radians(angles.x), radians(angles.y), radians(angles.z)};
}

Quat read_rotation_object(const Field& field) {
  Object object(field);
  const auto [form, value] = object.one_of({"euler", "axis"});
  if (form == "euler") return from_euler(read_euler(value));
  const float angle = read_degrees(value ? object.required("degrees") : object["degrees"]);
  const Vec3 axis = read_vec3(value, {0, 1, 0});
  if (axis == Vec3{}) {
    value.error("out-of-range", "this axis has no direction", "Write one such as [0, 1, 0].");
  }
  return from_axis_angle(axis, angle);
}

float srgb_to_linear(double value) {
  return static_cast<float>(value <= 0.04045 ? value / 12.92
                                             : std::pow((value + 0.055) / 1.055, 2.4));
}

std::optional<Color> parse_hex_color(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
  std::uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
  if (text.size() == 7) bits = bits << 8 | 0xFF;
  const auto channel = [&](int shift) { return (bits >> shift & 0xFF) / 255.0; };
  return Color{srgb_to_linear(channel(24)), srgb_to_linear(channel(16)), srgb_to_linear(channel(8)),
               static_cast<float>(channel(0))};
}

Ease read_bezier(const Field& field) {
  const auto [x1, y1, x2, y2] = read_numbers<4>(field, {0, 0, 1, 1}, "[x1, y1, x2, y2]");
  const Ease ease = Ease::cubic_bezier(x1, y1, x2, y2);
  if (ease.valid()) return ease;
  field.error("out-of-range", "this cubic Bezier has a handle out of range",
              "Keep x1 and x2 from 0 to 1, and y1 and y2 from -100 to 100.");
  return {};
}

/// The CSS form, `cubic-bezier(x1, y1, x2, y2)`.
std::optional<Ease> parse_css_bezier(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !same_word(text.substr(0, open), "cubic_bezier")) {
    return std::nullopt;
  }
  std::array<float, 4> handles{};
  const char* at = text.data() + open + 1;
  const char* end = text.data() + text.size();
  const auto skip_spaces = [&] {
    while (at != end && *at == ' ') ++at;
  };
  for (float& handle : handles) {
    skip_spaces();
    const auto [after, failure] = std::from_chars(at, end, handle);
    at = after;
    skip_spaces();
    const char close = &handle == &handles.back() ? ')' : ',';
    if (failure != std::errc() || at == end || *at != close) return std::nullopt;
    ++at;
  }
  const Ease ease = Ease::cubic_bezier(handles[0], handles[1], handles[2], handles[3]);
  return at == end && ease.valid() ? std::optional(ease) : std::nullopt;
}

struct EaseWords {
  std::vector<std::string_view> words{"lerp", "smoothstep"};
  std::vector<Ease::Kind> kinds{Ease::linear, Ease::hermite};

  EaseWords() {
    for (std::uint32_t number = 0; number <= Ease::in_out_bounce; ++number) {
      const auto kind = static_cast<Ease::Kind>(number);
      if (kind == Ease::bezier) continue;
      words.push_back(Ease(kind).name());
      kinds.push_back(kind);
    }
  }
};

std::optional<TweenType> read_tween_type(const Field& field) {
  std::array<std::string_view, static_cast<std::size_t>(TweenType::hover) + 1> words;
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = type_name(static_cast<TweenType>(i));
  const std::optional<std::size_t> index = field.word_index(words);
  return index ? std::optional(static_cast<TweenType>(*index)) : std::nullopt;
}

Vec3 read_tween_value(const Field& field, TweenType type) {
  if (type == TweenType::rotate_to || type == TweenType::rotate_by) return read_euler(field);
  if (type == TweenType::scale_to || type == TweenType::scale_by) return read_scale(field);
  return read_vec3(field);
}

}  // namespace

Vec2 read_vec2(const Field& field, Vec2 fallback) {
  const auto [x, y] = read_numbers<2>(field, {fallback.x, fallback.y}, "[x, y]");
  return {x, y};
}

Vec3 read_vec3(const Field& field, Vec3 fallback) {
  const auto [x, y, z] = read_numbers<3>(field, {fallback.x, fallback.y, fallback.z}, "[x, y, z]");
  return {x, y, z};
}

Vec3 read_scale(const Field& field, Vec3 fallback) {
  return field.is_number() ? Vec3{1, 1, 1} * field.real(1) : read_vec3(field, fallback);
}

float read_degrees(const Field& field, float fallback, Range range) {
  return field ? radians(field.real(degrees(fallback), range)) : fallback;
}

Quat read_quat(const Field& field, Quat fallback) {
  if (field.is_object()) return read_rotation_object(field);
  const auto [x, y, z, w] =
      read_numbers<4>(field, {fallback.x, fallback.y, fallback.z, fallback.w},
                      R"([x, y, z, w], {"euler": [x, y, z]} or {"axis": [x, y, z], "degrees": d})");
  return normalize(Quat{x, y, z, w});
}

Color read_color(const Field& field, Color fallback) {
  if (const auto color = field.is_text() ? parse_hex_color(field.text()) : std::nullopt)
    return *color;
  if (!field) return fallback;
  const auto [r, g, b, a] =
      read_numbers<4>(field, {1, 1, 1, 1}, R"([r, g, b, a], "#rrggbb" or "#rrggbbaa")", 3);
  return {r, g, b, a};
}

std::array<std::string, 2> read_parameter_pair(const Field& field) {
  if (!field.is_list() || field.size() != 2) {
    field.wrong_type(R"(the names of two parameters, such as ["vx", "vz"])");
    return {};
  }
  Children item = field.items();
  return {(*item).name(), (*++item).name()};
}

Vec3 read_direction(const Field& field, Vec3 fallback) {
  const Vec3 direction = read_vec3(field, fallback);
  if (normalize(direction) == Vec3{}) {
    field.error("out-of-range", fmt::format("\"{}\" has no direction", field.key()),
                "Give an axis, such as [0, 0, 1].");
  }
  return direction;
}

Transform read_transform(const Field& field) {
  Object object(field);
  return {read_vec3(object["position"]), read_quat(object["rotation"]),
          read_scale(object["scale"])};
}

std::optional<ValueType> settled_type(const Field& field) {
  if (field.is_number()) return ValueType::scalar;
  if (field.is_text()) return ValueType::color;
  if (field.is_object()) return ValueType::quat;
  if (field.size() == 2) return ValueType::vec2;
  if (field.size() == 3) return ValueType::vec3;
  return std::nullopt;
}

Value read_value(const Field& field, ValueType type) {
  switch (type) {
    case ValueType::scalar:
      return field.real();
    case ValueType::vec2:
      return read_vec2(field);
    case ValueType::vec3:
      return read_vec3(field);
    case ValueType::quat:
      return read_quat(field);
    case ValueType::color:
      return read_color(field);
  }
  return {};
}

Ease read_ease(const Field& field) {
  if (field.is_list()) return read_bezier(field);
  if (field.is_object()) return read_bezier(Object(field).one_of({"bezier", "cubic_bezier"}).field);
  if (const auto css = field.is_text() ? parse_css_bezier(field.text()) : std::nullopt) return *css;
  static const EaseWords eases;
  const std::optional<std::size_t> index = field.word_index(eases.words);
  return index ? eases.kinds[*index] : Ease::linear;
}

LoopMode read_loop(const Field& field, LoopMode fallback) {
  if (field.is_flag()) return field.flag() ? LoopMode::loop : LoopMode::once;
  return field.word(
      {{"once", LoopMode::once}, {"loop", LoopMode::loop}, {"ping_pong", LoopMode::ping_pong}},
      fallback);
}

std::vector<EventRequest> read_events(const Field& field) {
  std::vector<EventRequest> events;
  for (const Field item : field.items()) {
    Object object(item);
    const Field time = object.required("time");
    const Field value = object["value"];
    events.push_back({.time = time.number(0, seconds),
                      .name = object.required("name").name(),
                      .value = value ? std::optional(value.real()) : std::nullopt,
                      .place = time.place()});
  }
  return events;
}

std::vector<EventRequest> read_clip_events(const Field& field) {
  std::vector<EventRequest> events;
  for (const Field item : field.items()) {
    Object object(item);
    const auto [unit, time] = object.one_of({"time", "frame"});
    const Field value = object["value"];
    events.push_back({.time = time.number(0, seconds),
                      .name = object.required("name").name(),
                      .value = value ? std::optional(value.real()) : std::nullopt,
                      .place = time.place(),
                      .in_frames = unit == "frame",
                      .text = object["text"].text()});
  }
  return events;
}

TweenDesc read_tween(const Field& field) {
  Object object(field);
  TweenDesc tween;
  const Field type_field = object.required("type");
  const std::optional<TweenType> type = read_tween_type(type_field);
  tween.options.duration = object["duration"].number(tween.options.duration, seconds);
  tween.options.delay = object["delay"].number(0, seconds);
  tween.options.ease = read_ease(object["ease"]);
  tween.options.loop = read_loop(object["loop"]);
  if (!type) {
    for (const std::string_view key : {"from", "to", "by", "bottom", "top"}) object[key];
    return tween;
  }

  tween.type = *type;
  if (type_name(*type).ends_with("_by")) {
    tween.value = read_tween_value(object.required("by"), *type);
    return tween;
  }
  const bool hovers = *type == TweenType::hover;
  if (const Field from = object[hovers ? "bottom" : "from"]) {
    tween.options.from = read_tween_value(from, *type);
  }
  tween.value = read_tween_value(object.required(hovers ? "top" : "to"), *type);
  return tween;
}

}  // namespace animkiln::importers::definitions
