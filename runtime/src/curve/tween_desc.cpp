#include <animkiln/tween.h>

#include <cmath>

#include "runtime/src/curve/sample.h"
#include "runtime/src/curve/stored.h"

namespace animkiln {

std::string_view type_name(TweenType type) {
  constexpr std::string_view names[] = {"move_to",  "move_by",  "rotate_to", "rotate_by",
                                        "scale_to", "scale_by", "hover"};
  return type <= TweenType::hover ? names[static_cast<std::size_t>(type)] : "";
}

namespace detail {
namespace {

bool in_range(Vec3 v) {
  return std::abs(v.x) <= max_curve_number && std::abs(v.y) <= max_curve_number &&
         std::abs(v.z) <= max_curve_number;
}

bool is_length_of_time(double seconds) { return seconds >= 0 && seconds <= max_curve_time; }

}  // namespace

flatbuffers::Offset<schema::Tween> write_tween(flatbuffers::FlatBufferBuilder& builder,
                                               const TweenDesc& desc) {
  const TweenOptions& options = desc.options;
  const auto value = std::bit_cast<schema::Vec3>(desc.value);
  const auto from = std::bit_cast<schema::Vec3>(options.from.value_or(Vec3{}));
  const schema::Ease ease = to_stored(options.ease);
  return schema::CreateTween(builder, static_cast<schema::TweenType>(desc.type), &value,
                             options.from ? &from : nullptr, options.duration, options.delay, &ease,
                             static_cast<schema::LoopMode>(options.loop));
}

TweenDesc read_tween(const schema::Tween& tween) {
  TweenDesc desc{static_cast<TweenType>(tween.type()),
                 std::bit_cast<Vec3>(*tween.value()),
                 {tween.duration(), tween.delay(), from_stored(tween.ease()),
                  static_cast<LoopMode>(tween.loop())}};
  if (tween.from() != nullptr) desc.options.from = std::bit_cast<Vec3>(*tween.from());
  return desc;
}

Result<> check_tween(const TweenDesc& desc) {
  const TweenOptions& options = desc.options;
  if (desc.type > TweenType::hover || options.loop > LoopMode::ping_pong) {
    return Error{"has a tween of an unknown type or loop mode"};
  }
  if (!in_range(desc.value) || !in_range(options.from.value_or(Vec3{}))) {
    return Error{"has a tween with a number that is not finite, or is too large"};
  }
  if (!is_length_of_time(options.duration) || !is_length_of_time(options.delay)) {
    return Error{"has a tween whose duration or delay is not from 0 to 1e9 seconds"};
  }
  if (!options.ease.valid()) return Error{"has a tween with an ease that is not valid"};
  return {};
}

}  // namespace detail
}  // namespace animkiln
