#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/matching/index.h"
#include "schemas/matcher_generated.h"

namespace animkiln {
namespace {

using detail::MatchIndex;

constexpr std::size_t fixed_parameters = 4;

const schema::Matcher& stored_matcher(const Matcher& matcher) {
  return detail::root<schema::Matcher>(matcher);
}

bool has_whole_arrays(const MatchIndex& index) {
  using detail::feature_count;
  const std::size_t boxes = index.large_boxes();
  return index.offsets.size() == feature_count && index.scales.size() == feature_count &&
         index.features.size() == boxes * detail::large_box * feature_count &&
         index.small_bounds.size() == boxes * detail::smalls_in_large * 2 * feature_count &&
         index.large_bounds.size() == index.tiles() * detail::large_tile * 2 * feature_count &&
         (index.tags.empty() || index.tags.size() == index.flags.size());
}

bool has_ordered_takes(const schema::Matcher& stored) {
  std::size_t end = stored.flags()->size();
  for (std::size_t i = stored.takes()->size(); i-- > 0;) {
    const std::size_t first = detail::item(stored.takes(), i)->first_frame();
    if (first >= end) return false;
    end = first;
  }
  return end == 0;
}

bool has_valid_numbers(const schema::Matcher& stored, const MatchIndex& index) {
  const auto is_number = [](float value) { return std::isfinite(value); };
  return std::ranges::all_of(index.offsets, is_number) &&
         std::ranges::all_of(index.scales, is_number) && is_number(stored.contact_height()) &&
         is_number(stored.forward()) && stored.steering() >= 0 && stored.steering() <= 1;
}

}  // namespace

// The features are not read: any floats are safe to search, and their pages stay on the disk.
Result<Matcher> Matcher::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Matcher>(asset, asset_kind);
  if (!root) return root.error();
  const schema::Matcher& stored = **root;
  const std::size_t parameters = stored.parameters()->size();
  if (stored.flags()->size() > max_matcher_frames || stored.takes()->size() > max_matcher_takes ||
      parameters > fixed_parameters + max_matcher_tags)
    return asset.error("has more than 1,048,576 frames, 4,096 takes or 32 tags");
  detail::SizeBudget budget;
  budget.add_each(stored.takes(),
                  [&](const schema::MatcherTake& take) { budget.add(take.clip()); });
  if (const Result<> held = budget.check(asset); !held) return held.error();
  if (stored.takes()->size() == 0 || !has_ordered_takes(stored))
    return asset.error("needs a take, and frames in each");

  const Matcher matcher(asset);
  const MatchIndex index(matcher);
  if (!has_whole_arrays(index) || parameters < fixed_parameters ||
      stored.start_frame() >= index.flags.size())
    return asset.error("is damaged");
  if (!has_valid_numbers(stored, index)) return asset.error("has a number that is not valid");
  return matcher;
}

std::string_view Matcher::model() const { return detail::to_view(stored_matcher(*this).model()); }

std::size_t Matcher::frame_count() const { return stored_matcher(*this).flags()->size(); }

std::size_t Matcher::clip_count() const { return stored_matcher(*this).takes()->size(); }

std::string_view Matcher::clip(std::size_t index) const {
  const schema::MatcherTake* take = detail::item(stored_matcher(*this).takes(), index);
  return take != nullptr ? detail::to_view(take->clip()) : "";
}

std::size_t Matcher::parameter_count() const { return stored_matcher(*this).parameters()->size(); }

std::string_view Matcher::parameter(std::size_t index) const {
  return detail::to_view(detail::item(stored_matcher(*this).parameters(), index));
}

float Matcher::top_speed() const {
  const MatchIndex index(*this);
  float top = 0;
  for (std::size_t frame = 0; frame < index.flags.size(); ++frame) {
    const float speed = length(index.future_of(frame).offsets[2]);
    if (std::isfinite(speed)) top = std::max(top, speed);
  }
  return top;
}

namespace detail {

MatchIndex::MatchIndex(const Matcher& matcher) {
  const schema::Matcher& stored = stored_matcher(matcher);
  offsets = array<float>(stored.offsets());
  scales = array<float>(stored.scales());
  features = array<float>(stored.features());
  small_bounds = array<float>(stored.small_bounds());
  large_bounds = array<float>(stored.large_bounds());
  flags = array<std::uint8_t>(stored.flags());
  tags = array<std::uint32_t>(stored.tags());
}

Features MatchIndex::features_of(std::size_t frame) const {
  Features values;
  for (std::size_t i = 0; i < feature_count; ++i) values[i] = features[place(frame, i)];
  return values;
}

void MatchIndex::set_future(Features& query, const Trajectory& future) const {
  std::size_t next = 0;
  for (const auto& group : {future.offsets, future.facings}) {
    for (const Vec3 point : group) {
      for (const float value : {point.x, point.z}) {
        query[next] = (value - offsets[next]) * scales[next];
        ++next;
      }
    }
  }
}

Trajectory MatchIndex::future_of(std::size_t frame) const {
  const auto value = [&](std::size_t i) {
    return offsets[i] + (scales[i] != 0 ? features[place(frame, i)] / scales[i] : 0);
  };
  Trajectory future;
  for (std::size_t i = 0; i < future.offsets.size(); ++i) {
    future.offsets[i] = {value(2 * i), 0, value(2 * i + 1)};
    future.facings[i] = {value(6 + 2 * i), 0, value(7 + 2 * i)};
  }
  return future;
}

}  // namespace detail
}  // namespace animkiln
