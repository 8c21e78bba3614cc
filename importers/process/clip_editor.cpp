#include "importers/process/clip_editor.h"
#include "importers/compress/compress.h"

#include <fmt/core.h>

#include <algorithm>

#include "importers/humanoid/joint_names.h"
#include "importers/motion/check_root.h"
#include "importers/motion/close_loop.h"
#include "importers/motion/contacts.h"
#include "importers/motion/frames.h"
#include "importers/motion/root_motion.h"
#include "importers/process/anatomy.h"
#include "importers/process/clip_edits.h"
#include "importers/source/curve.h"

namespace animkiln::importers {
namespace {

bool follows_heading(const ClipRequest& settings) {
  const std::optional<RootMotionRequest>& motion = settings.root_motion;
  return motion && (motion->recenter || motion->turn == RootTurn::smooth);
}

/// Whether the settings clean up a capture in a way that its calibration frame would throw off.
bool minds_calibration(const ClipRequest& settings, const source::Clip& clip) {
  const bool has_first_frame =
      !settings.range || settings.range->value.start < 1 / frame_rate(clip);
  return follows_heading(settings) ||
         (has_first_frame && (settings.close_loop == true || settings.needs_contacts()));
}

}  // namespace

ClipEditor::ClipEditor(const source::Model& model, const HumanoidRequest& humanoid,
                       Diagnostics& diagnostics)
    : model_(model),
      diagnostics_(diagnostics),
      joints_(model.joints, "joint", model.file, diagnostics),
      roles_(roles_of(model)),
      reference_(given_reference(model, humanoid, diagnostics)) {}

source::Clip ClipEditor::edit(source::Clip clip, const ClipRequest& settings) {
  const bool is_calibrated =
      roles_ && minds_calibration(settings, clip) && has_calibration_frame(model_, *roles_, clip);
  const std::optional<Body> body =
      follows_heading(settings) || settings.needs_contacts() ? body_for(clip) : std::nullopt;
  if (settings.mirror == true) mirror(clip);
  if (is_calibrated) skip_calibration_frame(clip);

  const source::Clip whole = settings.root_motion ? clip : source::Clip();
  const double start = settings.range ? cut(clip, *settings.range) : 0;
  clip.name = settings.name;
  clip.loop = settings.loop.value_or(clip.loop);
  add_markers(clip, settings);
  const Place place = place_of(settings.place);
  if (!has_valid_length(clip)) return clip;  // The checks say so.

  if (const std::optional<RootMotionRequest>& motion = settings.root_motion) {
    if (const std::optional<int> joint = find_joint_or_role(motion->joint)) {
      extract_root_motion(model_,
                          {*joint, motion->turn, motion->height, motion->recenter,
                           body ? &*body : nullptr, motion->smooth_path},
                          whole, start, clip);
      check_heading_drift(clip, place, diagnostics_);
      check_start(model_, clip, *joint, place, diagnostics_);
    }
  } else if (settings.range && roles_ && !settings.additive) {
    check_start(model_, clip, (*roles_)[Trunk::hips], place, diagnostics_);
  }
  if (settings.close_loop == true) close(clip, place);
  if (settings.needs_contacts()) add_footsteps(clip, settings, body, place);

  const auto is_earlier = [](const auto& a, const auto& b) { return a.time < b.time; };
  std::stable_sort(clip.events.begin(), clip.events.end(), is_earlier);
  std::stable_sort(clip.sounds.begin(), clip.sounds.end(), is_earlier);
  return clip;
}

void ClipEditor::mirror(source::Clip& clip) {
  const std::optional<Body> body = body_for(clip);
  const auto mirror = std::make_shared<const Mirror>(model_, body ? &*body : nullptr);
  mirror_clip(mirror, clip);
  const std::vector<int>& unpaired = mirror->unpaired();
  if (std::exchange(has_mirrored_, true) || unpaired.empty()) return;
  diagnostics_.warning(
      "unpaired-joint", {model_.file},
      fmt::format(
          "\"{}\"{} off the centre plane with no counterpart on the other side, so mirrored "
          "clips leave {} there",
          model_.joints[unpaired.front()].name,
          unpaired.size() > 1 ? fmt::format(" and {} more joints lie", unpaired.size() - 1)
                              : " lies",
          unpaired.size() > 1 ? "them" : "it"),
      "Give each a counterpart with the same name but for its side, or strip it.");
}

std::optional<Body> ClipEditor::body_for(const source::Clip& clip) const {
  return roles_ ? std::optional(make_body(model_, *roles_, reference_, clip)) : std::nullopt;
}

double ClipEditor::cut(source::Clip& clip, const Placed<TimeRange>& range) {
  const auto [start, end] = range.value;
  const Place place = place_of(range.place);
  if (start > end) {
    diagnostics_.error("out-of-range", place,
                       fmt::format("the range starts at {} s, after its end at {} s", start, end),
                       "Write the earlier time first. A negative speed plays a clip backwards.");
    return 0;
  }
  const double first = time_within(clip, start, place, "the range's start", diagnostics_);
  return cut_clip(clip, first, time_within(clip, end, place, "the range's end", diagnostics_));
}

/// Settings describe the source, so in a mirrored clip a sided name changes sides.
void ClipEditor::add_markers(source::Clip& clip, const ClipRequest& settings) {
  const auto sided = [&](const std::string& name) {
    return settings.mirror == true ? opposite_name(name).value_or(name) : name;
  };
  const auto place_event = [&](const EventRequest& event, std::string_view what) {
    const double time = event.in_frames ? event.time / frame_rate(clip) : event.time;
    return source::Event{time_within(clip, time, place_of(event.place), what, diagnostics_),
                         sided(event.name), event.value, event.text};
  };
  for (const EventRequest& event : settings.events)
    clip.events.push_back(place_event(event, "the event"));
  for (const EventRequest& marker : settings.markers)
    clip.markers.push_back(place_event(marker, "the marker"));
  for (const auto& [name, range, place] : settings.windows) {
    const auto within = [&, at = place_of(place)](double time) {
      return time_within(clip, time, at, "the window's edge", diagnostics_);
    };
    clip.windows.push_back({sided(name), within(range.start), within(range.end)});
  }
  for (source::Curve curve : settings.curves) {
    std::erase_if(clip.curves, [&](const source::Curve& old) { return old.name == curve.name; });
    cut_curve(curve, 0, clip.duration);
    clip.curves.push_back(std::move(curve));
  }
  for (const auto& [time, name, gain, place] : settings.sounds) {
    clip.sounds.push_back(
        {time_within(clip, time, place_of(place), "the sound", diagnostics_), name, gain});
  }
}

std::optional<int> ClipEditor::find_joint_or_role(const Placed<std::string>& name) const {
  const std::optional<source::Role> role = source::Role::named(name.value);
  if (!joints_.contains(name.value) && role && roles_ && (*roles_)[*role] >= 0) {
    return (*roles_)[*role];
  }
  const std::optional<std::size_t> joint = joints_.find(name);
  return joint ? std::optional(static_cast<int>(*joint)) : std::nullopt;
}

void ClipEditor::close(source::Clip& clip, const Place& place) {
  const std::optional<int> too_wide = close_loop(model_, clip);
  // The checks report the seam of a clip that loops.
  if (!too_wide || clip.loop == LoopMode::loop) return;
  diagnostics_.warning(
      "loop-seam", place,
      fmt::format(R"(the loop of "{}" was not closed: "{}" ends over {:g} degrees from its start)",
                  clip.name, model_.joints[*too_wide].name, widest_closable_seam_degrees),
      "Cut a whole cycle with \"range\", or take its turn out with \"root_motion\".");
}

void ClipEditor::add_footsteps(source::Clip& clip, const ClipRequest& settings,
                               const std::optional<Body>& body, const Place& place) {
  if (body) {
    const std::vector<source::Event> footsteps = find_footsteps(model_, *body, clip);
    if (settings.contacts == true && footsteps.empty() &&
        find_contacts(trace_feet(model_, *body, clip), body->leg_length, false).contacts.empty()) {
      diagnostics_.warning(
          "no-contacts", place,
          fmt::format("\"{}\" gets no footsteps: neither foot is ever still on the ground",
                      clip.name),
          R"(Its feet may slide in the source. Give it "events" and "markers" by hand.)");
    }
    if (clip.markers.empty()) clip.markers = footsteps;
    if (settings.contacts == true && std::ranges::none_of(clip.events, names_a_footstep))
      clip.events.insert(clip.events.end(), footsteps.begin(), footsteps.end());
    return;
  }
  if (diagnostics_.error_count() > 0) return;  // Such as the one that says which role is missing.
  diagnostics_.error(
      "not-humanoid", place,
      fmt::format("\"contacts\" of \"{}\" needs a humanoid with all its limbs", clip.name),
      R"(Take "humanoid": false off the model, and strip no joint that has a role.)");
}

}  // namespace animkiln::importers
