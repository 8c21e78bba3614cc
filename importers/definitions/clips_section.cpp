#include <animkiln/property_clip.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "importers/definitions/curves.h"
#include "importers/definitions/properties.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers::definitions {
namespace {

/// A warning, since the name may be the game's own, or that of a model in another bundle.
void check_morph(const Context& context, const Field& target, std::string_view name) {
  std::vector<std::string_view> known;
  for (const source::Model& model : context.models()) {
    for (const source::Morph& morph : model.morphs) known.push_back(morph.name);
  }
  if (known.empty() || std::ranges::find(known, name) != known.end()) return;
  target.warning("unknown-name",
                 fmt::format("no model has a morph \"{}\"; {}", name,
                             detail::suggest_names(name.substr(0, 256), known)),
                 "Its track plays only on a character that has it.");
}

TrackDesc read_track(Context& context, const Field& field) {
  Object object(field);
  const Target target = read_target(object.required("target"));
  if (target.name.starts_with("morph."))
    check_morph(context, object["target"], target.name.substr(6));
  const auto [form, curve] = object.one_of({"curve", "keys"});
  TrackDesc track{target.name, form == "keys" ? read_curve_keys(object, target.type)
                                              : read_curve(context, curve, target.type)};
  if (target.is_angle) {
    for (CurveKey& key : track.curve.keys) key.value = radians(key.value.as<float>());
  }
  if (target.type) track.curve.turn = target.is_angle ? radians(360) : 0;
  return track;
}

double longest_track(const std::vector<TrackDesc>& tracks) {
  double end = 0;
  for (const TrackDesc& track : tracks) {
    for (const CurveKey& key : track.curve.keys) end = std::max(end, key.time);
  }
  return end;
}

void check_events(const Field& events, double duration) {
  for (const Field event : events.items()) {
    const Field time = event.peek("time");
    if (time.number() <= duration + time_epsilon) continue;
    time.error(
        "out-of-range",
        fmt::format("this event is at {} s, after the clip's end at {} s", time.number(), duration),
        "Move it, or give the clip a longer \"length\".");
  }
}

PropertyClipDesc read_clip(Context& context, const Field& entry) {
  const int errors = entry.error_count();
  Object object(entry);
  PropertyClipDesc clip;
  std::set<std::string> targets;
  for (const Field item : object["tracks"].items()) {
    const std::string& target = clip.tracks.emplace_back(read_track(context, item)).target;
    if (target.empty() || targets.insert(target).second) continue;
    item.peek("target").error("repeated-target", fmt::format("\"{}\" has a track already", target),
                              "Put all its keys in one track.");
  }
  clip.loop = read_loop(object["loop"]);
  if (const Field length = object["length"]) clip.length = length.number(0, seconds);
  for (EventRequest& event : read_events(object["events"])) {
    clip.events.push_back({event.time, std::move(event.name), event.value});
  }
  if (entry.error_count() == errors) {
    check_events(object["events"], clip.length.value_or(longest_track(clip.tracks)));
  }
  return clip;
}

}  // namespace

Section clips_section() { return make_section<read_clip>("clips", "clip", {.playable = true}); }

}  // namespace animkiln::importers::definitions
