#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/graph/nodes/matcher.h"
#include "schemas/matcher_generated.h"

namespace animkiln::detail {
namespace {

/// None unless the model has both, each as a chain.
Vector<BoundMatcher::Leg> find_legs(const Model& model, std::span<const std::uint64_t> names) {
  Vector<BoundMatcher::Leg> legs(2);
  if (names.size() != 2 * legs[0].size()) return {};
  for (std::size_t i = 0; i < names.size(); ++i) {
    BoundMatcher::Leg& leg = legs[i / 4];
    const std::size_t link = i % 4;
    const std::optional<std::size_t> joint = model.find_joint(std::bit_cast<Name>(names[i]));
    // A rig without toes names its ankle twice.
    if (!joint || (link > 0 && (*joint < leg[link - 1] + (link < 3 ? 1U : 0U) ||
                                *joint >= model.subtree_ends()[leg[link - 1]])))
      return {};
    leg[link] = static_cast<std::uint16_t>(*joint);
  }
  return legs;
}

}  // namespace

void BoundMatcher::unbind() {
  index = {};
  parameters.clear();
  legs.clear();
  for (Take& take : takes) take = {take.name};
}

Result<> BoundMatcher::bind(const Asset& asset, AssetResolver& resolver) {
  const auto& matcher = static_cast<const Matcher&>(asset);
  const auto& stored = root<schema::Matcher>(asset);
  for (std::size_t i = 0; i < matcher.clip_count(); ++i) {
    const Result<NodeSource> clip = resolver.find(matcher.clip(i), matcher.model());
    if (!clip) return clip.error();
    const Name name = matcher.clip(i);
    auto take = std::ranges::find_if(takes, [&](const Take& old) {
      return old.name == name && old.frames.begin == old.frames.end;
    });
    if (take == takes.end() && takes.size() > 0xFFFF) return asset.error("has had too many takes");
    if (take == takes.end()) take = takes.emplace(take);
    const schema::MatcherTake* next = item(stored.takes(), i + 1);
    *take = {name,
             clip->index,
             {item(stored.takes(), i)->first_frame(),
              next != nullptr ? next->first_frame() : stored.flags()->size()}};
  }
  for (std::size_t i = 0; i < matcher.parameter_count(); ++i)
    parameters.emplace_back(matcher.parameter(i));
  index = MatchIndex(matcher);
  legs = find_legs(resolver.model(), array<std::uint64_t>(stored.legs()));
  start_frame = stored.start_frame();
  contact_height = stored.contact_height();
  forward = stored.forward();
  steering = stored.steering();
  is_inertial = is_steered = true;
  return {};
}

std::uint16_t BoundMatcher::take_of(std::uint32_t frame) const {
  const auto holds = [&](const Take& take) {
    return frame >= take.frames.begin && frame < take.frames.end;
  };
  return static_cast<std::uint16_t>(std::ranges::find_if(takes, holds) - takes.begin());
}

std::uint32_t BoundMatcher::frame_at(const Library& library, std::size_t take, double time) const {
  const auto [begin, end] = takes[take].frames;
  const double count = end - begin;
  // The bias keeps a time that lies half-way from going either way with the size of the updates.
  const double nearest = std::floor(std::max(time, 0.0) * matcher_rate + 0.501);
  if (nearest < count) return begin + static_cast<std::uint32_t>(nearest);
  return library.clips[takes[take].clip].timeline.loop == LoopMode::loop ? begin : end - 1;
}

void list_matcher_parameters(const Asset& view, Vector<std::string_view>& names) {
  const auto& matcher = static_cast<const Matcher&>(view);
  for (std::size_t i = 0; i < matcher.parameter_count(); ++i) {
    if (!matcher.parameter(i).empty()) names.push_back(matcher.parameter(i));
  }
}

}  // namespace animkiln::detail
