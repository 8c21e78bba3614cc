#pragma once

#include <animkiln/particle_effect.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/curve/stored.h"

// What the stored forms of particle effects and trails share.
namespace animkiln::detail {

using StoredStrings = flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>;

/// A list may hold one long string many times over, and must not be read into gigabytes.
inline constexpr std::size_t max_event_name = 4096;

inline bool strings_fit(const StoredStrings* strings) {
  if (strings == nullptr) return true;
  return strings->size() <= max_effect_events &&
         std::all_of(strings->begin(), strings->end(), [](const flatbuffers::String* name) {
           return name->size() <= max_event_name;
         });
}

template <class List>
void read_strings(const StoredStrings* strings, List& list) {
  list.reserve(count(strings));
  for (flatbuffers::uoffset_t i = 0; i < count(strings); ++i)
    list.emplace_back(to_view(strings->Get(i)));
}

inline flatbuffers::Offset<StoredStrings> write_strings(flatbuffers::FlatBufferBuilder& builder,
                                                        const std::vector<std::string>& strings) {
  return strings.empty() ? 0 : builder.CreateVectorOfStrings(strings);
}

inline flatbuffers::Offset<schema::Curve> write_life_curve(flatbuffers::FlatBufferBuilder& builder,
                                                           const CurveDesc& curve) {
  return curve.keys.empty() ? 0 : write_curve(builder, curve);
}

inline Result<> check_life_curve(const schema::Curve* curve, ValueType wanted) {
  if (Result<> checked = check_curve(curve); !checked) return checked;
  const CurveView view = view_curve(curve);
  if (view.key_count() == 0 || view.type() == wanted) return {};
  return Error{std::string("has an over-life curve whose type is not ").append(type_name(wanted))};
}

inline CurveDesc read_life_curve(const schema::Curve* curve) {
  const CurveView view = view_curve(curve);
  if (view.key_count() == 0) return {};
  CurveDesc desc{{}, view.interpolation(), view.type(), curve->turn()};
  for (std::size_t i = 0; i < view.key_count(); ++i) desc.keys.push_back(view.key(i));
  return desc;
}

/// A struct's bytes as the runtime's mirror of it; `fallback` if it is absent.
template <class T, class Stored>
T read_struct(const Stored* stored, T fallback) {
  static_assert(sizeof(T) == sizeof(Stored));
  if (stored != nullptr) std::memcpy(static_cast<void*>(&fallback), stored, sizeof(T));
  return fallback;
}

/// NaN lies within nothing.
inline bool all_within(std::initializer_list<double> numbers, double min,
                       double max = max_effect_number) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [=](double number) { return number >= min && number <= max; });
}

inline bool is_moderate(Color color) {
  return all_within({color.r, color.g, color.b, color.a}, -max_effect_number);
}

}  // namespace animkiln::detail
