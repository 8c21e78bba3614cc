#include <animkiln/clip.h>
#include <animkiln/limits.h>

#include <algorithm>
#include <limits>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/codec/codec.h"
#include "runtime/src/pose/pose_access.h"
#include "schemas/clip_generated.h"

namespace animkiln {
namespace {

using detail::array;
using detail::count;
using detail::item;
using detail::largest_clip_value;
using detail::to_view;

const schema::Clip& table(const Clip& clip) { return detail::root<schema::Clip>(clip); }

template <class Marker, class IsValid>
bool are_valid(const flatbuffers::Vector<Marker>* markers, double duration, IsValid is_valid) {
  double earliest = 0;
  for (flatbuffers::uoffset_t i = 0; i < count(markers); ++i) {
    const auto& marker = *markers->Get(i);
    if (!(marker.time() >= earliest && marker.time() <= duration && is_valid(marker))) return false;
    earliest = marker.time();
  }
  return true;
}

bool has_valid_markers(const schema::Clip& clip) {
  const auto is_valid = [](const auto& event) { return std::isfinite(event.value().value_or(0)); };
  return are_valid(clip.events(), clip.duration(), is_valid) &&
         are_valid(clip.markers(), clip.duration(), is_valid) &&
         are_valid(clip.sounds(), clip.duration(),
                   [](const auto& sound) { return std::isfinite(sound.gain()); });
}

bool has_valid_windows(const schema::Clip& clip) {
  const auto is_valid = [&](const schema::Window* window) {
    return window->start() >= 0 && window->start() <= window->end() &&
           window->end() <= clip.duration();
  };
  return clip.windows() == nullptr ||
         std::all_of(clip.windows()->begin(), clip.windows()->end(), is_valid);
}

bool has_valid_curves(const schema::Clip& clip) {
  const auto is_valid = [](const schema::ClipCurve* curve) {
    float earliest = 0;
    for (const schema::FloatKey& key : array<schema::FloatKey>(curve->keys())) {
      if (!(key.time() >= earliest && key.time() + std::abs(key.value()) < largest_clip_value))
        return false;
      earliest = key.time();
    }
    return curve->keys()->size() > 0;
  };
  return clip.curves() == nullptr ||
         std::all_of(clip.curves()->begin(), clip.curves()->end(), is_valid);
}

float sample_keys(std::span<const schema::FloatKey> keys, double time) {
  // Times are floats, so a step counts as reached within their rounding.
  const double reached = time + time_epsilon + time * std::numeric_limits<float>::epsilon();
  const auto next = std::ranges::upper_bound(keys, reached, {}, &schema::FloatKey::time);
  if (next == keys.begin() || next == keys.end())
    return (next == keys.begin() ? keys.front() : keys.back()).value();
  const schema::FloatKey& last = next[-1];
  const double u = std::max(time - last.time(), 0.0) / (next->time() - last.time());
  return lerp(last.value(), next->value(), static_cast<float>(u));
}

ClipEvent read_event(const schema::Event* event) {
  if (event == nullptr) return {};
  return {event->time(), to_view(event->name()), event->value(), to_view(event->text())};
}

bool is_valid_root_motion(std::span<const schema::RootKey> keys, std::span<const float> heights) {
  const auto is_valid_key = [](const schema::RootKey& key) {
    return std::abs(key.x()) + std::abs(key.z()) + std::abs(key.yaw()) < largest_clip_value;
  };
  const auto is_valid_height = [](float height) { return std::abs(height) < largest_clip_value; };
  return keys.size() != 1 && (heights.empty() || heights.size() == keys.size()) &&
         std::all_of(keys.begin(), keys.end(), is_valid_key) &&
         std::all_of(heights.begin(), heights.end(), is_valid_height);
}

}  // namespace

Result<Clip> Clip::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Clip>(asset, asset_kind);
  if (!root) return root.error();
  const schema::Clip& stored = **root;
  const auto codec = static_cast<std::uint8_t>(stored.codec());
  if (codec >= std::size(detail::codecs)) {
    return asset.error("has a codec that this animkiln does not know; use a newer one");
  }
  const double duration = stored.duration();
  const bool has_length = duration == 0 || (duration >= time_epsilon && duration < 1e9);
  if (!has_length || !(stored.rate() > 0 && std::isfinite(stored.rate())) ||
      !std::isfinite(stored.max_error_mm()) || stored.loop() > schema::LoopMode::MAX ||
      stored.joint_count() > max_joints || stored.morph_count() > max_morphs ||
      reinterpret_cast<std::uintptr_t>(stored.activity()) % alignof(detail::Activity) != 0) {
    return asset.error("is damaged");
  }
  detail::SizeBudget budget;
  budget.add_each(stored.events(), [&](auto& event) { budget.add(event.name(), event.text()); });
  budget.add_each(stored.curves(), [&](auto& curve) { budget.add(curve.name(), curve.keys()); });
  budget.add_names(stored.windows());
  budget.add_names(stored.markers());
  budget.add_names(stored.sounds());
  if (const Result<> held = budget.check(asset); !held) return held.error();
  if (!has_valid_markers(stored)) return asset.error("has damaged events");
  if (!has_valid_windows(stored) || !has_valid_curves(stored))
    return asset.error("has damaged windows or curves");
  const auto root_keys = array<schema::RootKey>(stored.root_motion());
  if (!is_valid_root_motion(root_keys, array<float>(stored.root_heights()))) {
    return asset.error("has damaged root motion");
  }

  const std::optional<detail::ClipKeys> keys =
      detail::codecs[codec]->validate(stored, {stored.joint_count(), stored.morph_count()});
  if (!keys) return asset.error("has damaged keys");

  Clip clip(asset);
  clip.duration_ = duration;
  clip.skeleton_hash_ = stored.skeleton_hash();
  clip.keys_ = *keys;
  clip.codec_ = codec;
  clip.event_count_ = static_cast<std::uint32_t>(count(stored.events()));
  clip.sound_count_ = static_cast<std::uint32_t>(count(stored.sounds()));
  clip.joint_count_ = stored.joint_count();
  clip.morph_count_ = stored.morph_count();
  clip.loop_ = static_cast<LoopMode>(stored.loop());
  clip.additive_ = stored.additive();
  clip.has_root_motion_ = !root_keys.empty();
  clip.activity_ = stored.activity();
  clip.spins_ = stored.spins();
  return clip;
}

double Clip::rate() const { return table(*this).rate(); }

float Clip::max_error_mm() const { return table(*this).max_error_mm(); }

ClipEvent Clip::event(std::size_t index) const {
  return read_event(item(table(*this).events(), index));
}

std::size_t Clip::window_count() const { return count(table(*this).windows()); }

ClipWindow Clip::window(std::size_t index) const {
  const schema::Window* window = item(table(*this).windows(), index);
  if (window == nullptr) return {};
  return {to_view(window->name()), window->start(), window->end()};
}

std::size_t Clip::marker_count() const { return count(table(*this).markers()); }

ClipEvent Clip::marker(std::size_t index) const {
  return read_event(item(table(*this).markers(), index));
}

std::size_t Clip::curve_count() const { return count(table(*this).curves()); }

std::string_view Clip::curve_name(std::size_t index) const {
  const schema::ClipCurve* curve = item(table(*this).curves(), index);
  return curve != nullptr ? to_view(curve->name()) : "";
}

float Clip::curve(Name name, double time) const {
  if (table(*this).curves() == nullptr) return 0;
  for (const schema::ClipCurve* curve : *table(*this).curves()) {
    if (curve->hash() == name.hash)
      return sample_keys(array<schema::FloatKey>(curve->keys()), time > 0 ? time : 0);
  }
  return 0;
}

bool detail::PoseAccess::jumps_between(const Clip& clip, double from, double to) {
  const double low = std::min(from, to);
  const double high = std::max(from, to);
  return std::ranges::any_of(array<double>(table(clip).steps()), [&](double step) {
    return step > low + time_epsilon && step <= high + time_epsilon;
  });
}

ClipSound Clip::sound(std::size_t index) const {
  if (index >= sound_count_) return {};
  const auto& sound = *table(*this).sounds()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {sound.time(), detail::to_view(sound.name()), sound.gain()};
}

RootMotion Clip::root_motion(double time) const {
  if (!has_root_motion_) return {};
  const auto keys = array<schema::RootKey>(table(*this).root_motion());
  const double fraction = time > 0 && duration_ > 0 ? std::min(time / duration_, 1.0) : 0;
  const double position = fraction * static_cast<double>(keys.size() - 1);
  const std::size_t key = std::min(static_cast<std::size_t>(position), keys.size() - 2);
  const auto u = static_cast<float>(position - static_cast<double>(key));
  const schema::RootKey& a = keys[key];
  const schema::RootKey& b = keys[key + 1];
  const auto heights = array<float>(table(*this).root_heights());
  const float height = heights.empty() ? 0 : lerp(heights[key], heights[key + 1], u);
  return {{lerp(a.x(), b.x(), u), height, lerp(a.z(), b.z(), u)}, lerp(a.yaw(), b.yaw(), u)};
}

}  // namespace animkiln
