#pragma once

#include <animkiln/ease.h>
#include <animkiln/math.h>
#include <animkiln/playback.h>
#include <animkiln/tween.h>
#include <animkiln/value.h>

#include <optional>
#include <vector>

#include "importers/definitions/field.h"
#include "importers/source/model_request.h"

// The values that several sections share. Angles are read in degrees, and given in radians.
namespace animkiln::importers::definitions {

Vec2 read_vec2(const Field& field, Vec2 fallback = {});
Vec3 read_vec3(const Field& field, Vec3 fallback = {});
/// It must not be zero.
Vec3 read_direction(const Field& field, Vec3 fallback);
/// Three numbers, or one for all three.
Vec3 read_scale(const Field& field, Vec3 fallback = {1, 1, 1});
/// `range` is in degrees, and `fallback` in radians.
float read_degrees(const Field& field, float fallback = 0, Range range = {});
/// `[x, y, z, w]`, `{"euler": [x, y, z]}` or `{"axis": [x, y, z], "degrees": d}`; of unit length.
Quat read_quat(const Field& field, Quat fallback = {});
/// Linear `[r, g, b]` or `[r, g, b, a]`, or sRGB `"#rrggbb"` or `"#rrggbbaa"`.
Color read_color(const Field& field, Color fallback = {});
/// The names of the parameters for X and Z; empty if absent.
std::array<std::string, 2> read_parameter_pair(const Field& field);
/// An object with `position`, `rotation` and `scale`.
Transform read_transform(const Field& field);

/// The type that a value's form settles. Four numbers settle none: they are a rotation or a colour.
std::optional<ValueType> settled_type(const Field& field);
Value read_value(const Field& field, ValueType type);

/// A word, or a cubic Bézier's four numbers, bare or as `{"bezier": [...]}`.
Ease read_ease(const Field& field);
/// A word; `true` is `loop` and `false` is `once`.
LoopMode read_loop(const Field& field, LoopMode fallback = LoopMode::once);
/// A list of objects with `time`, `name` and maybe `value`, in the order written.
std::vector<EventRequest> read_events(const Field& field);
/// The same for a model's clip, where `frame` may stand for `time`, and `text` may follow.
std::vector<EventRequest> read_clip_events(const Field& field);
TweenDesc read_tween(const Field& field);

}  // namespace animkiln::importers::definitions
