#pragma once

#include <animkiln/curve.h>
#include <animkiln/tween.h>

#include <bit>

#include "schemas/curve_generated.h"
#include "schemas/tween_generated.h"

// For kinds of asset that hold a curve, an ease, a value or a tween inside their own table. An
// error's message is a cause for `Asset::error`, such as "has a curve whose keys are out of order".
namespace animkiln::detail {

flatbuffers::Offset<schema::Curve> write_curve(flatbuffers::FlatBufferBuilder& builder,
                                               const CurveDesc& desc);
/// Null passes, and is the empty curve.
Result<> check_curve(const schema::Curve* curve);
/// Of a table that has passed `check_curve`.
CurveView view_curve(const schema::Curve* curve);

flatbuffers::Offset<schema::Tween> write_tween(flatbuffers::FlatBufferBuilder& builder,
                                               const TweenDesc& desc);
/// Unchecked: give the result to `check_tween`.
TweenDesc read_tween(const schema::Tween& tween);
Result<> check_tween(const TweenDesc& desc);

inline schema::Ease to_stored(const Ease& ease) { return std::bit_cast<schema::Ease>(ease); }
/// Unchecked: ask the result whether it is `valid()`. Null is linear.
inline Ease from_stored(const schema::Ease* ease) {
  return ease != nullptr ? std::bit_cast<Ease>(*ease) : Ease();
}

inline schema::Value to_stored(const Value& value) { return std::bit_cast<schema::Value>(value); }
/// Unchecked: ask `is_valid`. Null is 0.
inline Value from_stored(const schema::Value* value) {
  return value != nullptr ? std::bit_cast<Value>(*value) : Value();
}
inline bool is_valid(const Value& value) {
  return value.type <= ValueType::color && is_finite(value);
}

}  // namespace animkiln::detail
