#include <animkiln/curve.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/curve/sample.h"
#include "runtime/src/curve/sorted_by_time.h"
#include "runtime/src/curve/stored.h"

namespace animkiln {
namespace detail {

flatbuffers::Offset<schema::Curve> write_curve(flatbuffers::FlatBufferBuilder& builder,
                                               const CurveDesc& desc) {
  const ValueType type =
      desc.type.value_or(desc.keys.empty() ? ValueType::scalar : desc.keys[0].value.type);
  std::vector<double> times;
  std::vector<float> numbers;
  std::vector<Ease> eases;
  for (const CurveKey* key : sorted_by_time(desc.keys)) {
    times.push_back(key->time);
    eases.push_back(key->ease);
    // A key of another type leaves the numbers short, which `check_curve` reports.
    if (key->value.type != type || type > ValueType::color) continue;
    numbers.insert(numbers.end(), key->value.numbers.begin(),
                   key->value.numbers.begin() + static_cast<std::ptrdiff_t>(number_count(type)));
  }
  if (std::all_of(eases.begin(), eases.end(), [](const Ease& ease) { return ease == Ease(); })) {
    eases.clear();
  }
  const auto stored_times = times.empty() ? 0 : builder.CreateVector(times);
  const auto stored_numbers = numbers.empty() ? 0 : builder.CreateVector(numbers);
  const auto stored_eases = write_structs<schema::Ease>(builder, eases);
  return schema::CreateCurve(builder, static_cast<std::uint32_t>(type),
                             static_cast<schema::Interpolation>(desc.interpolation), stored_times,
                             stored_numbers, stored_eases, desc.turn);
}

Result<> check_curve(const schema::Curve* curve) {
  if (curve == nullptr) return {};
  const auto type = static_cast<ValueType>(curve->type());
  if (type > ValueType::color || curve->interpolation() > schema::Interpolation::MAX) {
    return Error{"has a curve of an unknown type or interpolation"};
  }
  const auto times = array<double>(curve->times());
  const auto numbers = array<float>(curve->numbers());
  const auto eases = array<Ease>(curve->eases());
  if (numbers.size() != times.size() * number_count(type) ||
      (!eases.empty() && eases.size() != times.size())) {
    return Error{"has a curve whose keys are not all of its type"};
  }
  const auto time_in_range = [](double time) { return std::abs(time) <= max_curve_time; };
  const auto in_range = [](float number) { return std::abs(number) <= max_curve_number; };
  if (!std::all_of(times.begin(), times.end(), time_in_range) ||
      !std::all_of(numbers.begin(), numbers.end(), in_range) || !in_range(curve->turn())) {
    return Error{"has a curve with a number that is not finite, or is too large"};
  }
  if (!std::is_sorted(times.begin(), times.end())) {
    return Error{"has a curve whose keys are out of order"};
  }
  if (!std::all_of(eases.begin(), eases.end(), [](const Ease& ease) { return ease.valid(); })) {
    return Error{"has a curve with an ease that is not valid"};
  }
  return {};
}

CurveView CurveAccess::view(const schema::Curve& curve) {
  CurveView view;
  view.times_ = array<double>(curve.times());
  view.numbers_ = array<float>(curve.numbers()).data();
  view.eases_ = array<Ease>(curve.eases()).data();
  view.turn_ = curve.turn();
  view.type_ = static_cast<ValueType>(curve.type());
  view.interpolation_ = static_cast<Interpolation>(curve.interpolation());
  return view;
}

CurveView view_curve(const schema::Curve* curve) {
  return curve != nullptr ? CurveAccess::view(*curve) : CurveView();
}

}  // namespace detail

EncodedAsset encode(const CurveDesc& desc) {
  flatbuffers::FlatBufferBuilder builder;
  return detail::finish_asset(builder, detail::write_curve(builder, desc), Curve::asset_kind);
}

Result<Curve> Curve::from(const Asset& asset) {
  const Result<const schema::Curve*> table = detail::checked_root<schema::Curve>(asset, asset_kind);
  if (!table) return table.error();
  if (const Result<> checked = detail::check_curve(*table); !checked) {
    return asset.error(checked.error().message);
  }
  return Curve(asset, detail::view_curve(*table));
}

}  // namespace animkiln
