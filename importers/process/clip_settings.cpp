#include "importers/process/clip_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "importers/process/clip_edits.h"
#include "importers/process/name_index.h"
#include "importers/process/root_motion.h"

namespace animkiln::importers {
namespace {

/// A time this far past a clip's end is its duration, rounded as people write it.
constexpr double rounding_slack = 0.00501;

struct Requested {
  const ClipRequest* request;
  std::size_t source;
  source::Clip clip;

  const std::string& name() const { return request->name; }
};

class ClipSettings {
 public:
  ClipSettings(source::Model& model, Diagnostics& diagnostics)
      : model_(model),
        diagnostics_(diagnostics),
        joints_(model.joints, "joint", model.file, diagnostics),
        sources_(model.clips, "clip", model.file, diagnostics) {}

  void apply(const ModelRequest& request) {
    for (const ClipRequest& clip : request.clips) {
      const auto source =
          sources_.find(clip.from.value_or(Placed<std::string>{clip.name, clip.place}));
      if (source) requested_.push_back({&clip, *source, edit(model_.clips[*source], clip)});
    }
    make_additives();
    model_.clips = collect(sources_.match(request.skip_clips));
  }

 private:
  /// The time, or the clip's end for one that is a rounding past it.
  double within(const source::Clip& clip, double time, const Place& place, std::string_view what) {
    if (time >= 0 && time <= clip.duration + rounding_slack) return std::min(time, clip.duration);
    diagnostics_.error(
        "out-of-range", place_or(place, model_.file),
        fmt::format("{} at {} s lies outside the clip \"{}\", which lasts {:.6g} s", what, time,
                    clip.name, clip.duration),
        "Times are in seconds. Those of events and sounds count from the range's start.");
    return time > 0 ? clip.duration : 0;
  }

  void cut(source::Clip& clip, const Placed<TimeRange>& range) {
    const auto [start, end] = range.value;
    if (start > end) {
      diagnostics_.error("out-of-range", place_or(range.place, model_.file),
                         fmt::format("the range starts at {} s, after its end at {} s", start, end),
                         "Write the earlier time first. A negative speed plays a clip backwards.");
      return;
    }
    const double first = within(clip, start, range.place, "the range's start");
    cut_clip(clip, first, within(clip, end, range.place, "the range's end"));
  }

  source::Clip edit(source::Clip clip, const ClipRequest& request) {
    if (request.range) cut(clip, *request.range);
    clip.name = request.name;
    clip.loop = request.loop.value_or(clip.loop);
    for (const EventRequest& event : request.events) {
      clip.events.push_back(
          {within(clip, event.time, event.place, "the event"), event.name, event.value});
    }
    for (const SoundRequest& sound : request.sounds) {
      clip.sounds.push_back(
          {within(clip, sound.time, sound.place, "the sound"), sound.name, sound.gain});
    }
    const auto is_earlier = [](const auto& a, const auto& b) { return a.time < b.time; };
    std::stable_sort(clip.events.begin(), clip.events.end(), is_earlier);
    std::stable_sort(clip.sounds.begin(), clip.sounds.end(), is_earlier);
    if (const auto joint =
            request.root_motion ? joints_.find(*request.root_motion) : std::nullopt) {
      extract_root_motion(model_, static_cast<int>(*joint), clip);
    }
    return clip;
  }

  /// All references are taken first, since one may come from a clip that becomes additive itself.
  void make_additives() {
    NameIndex names(std::vector<source::Clip>{}, "clip", model_.file, diagnostics_);
    std::vector<const source::Clip*> clips;
    clips.reserve(requested_.size() + model_.clips.size());
    for (const Requested& entry : requested_) clips.push_back(&entry.clip);
    for (const source::Clip& clip : model_.clips) clips.push_back(&clip);
    for (const source::Clip* clip : clips) names.add(clip->name);

    std::map<std::size_t, source::Pose> references;
    for (std::size_t i = 0; i < requested_.size(); ++i) {
      const auto& additive = requested_[i].request->additive;
      if (!additive) continue;
      const auto found = additive->clip.value.empty() ? i : names.find(additive->clip);
      if (!found) continue;
      const source::Clip& clip = *clips[*found];
      clip.sample(within(clip, additive->time.value, additive->time.place, "the reference pose"),
                  references[i] = rest_pose(model_));
    }
    for (auto& [i, pose] : references) make_additive(requested_[i].clip, std::move(pose));
  }

  /// Whether a request takes the place of its source, or stands beside it.
  bool replaces_source(const Requested& entry) const {
    const ClipRequest& request = *entry.request;
    return request.name == model_.clips[entry.source].name ||
           (!request.range && !request.root_motion && !request.additive);
  }

  std::vector<source::Clip> collect(std::vector<bool> left_out) {
    std::vector<std::vector<Requested*>> made_from(model_.clips.size());
    for (Requested& entry : requested_) {
      made_from[entry.source].push_back(&entry);
      if (replaces_source(entry)) left_out[entry.source] = true;
    }
    for (const Requested& entry : requested_) {
      if (!sources_.contains(entry.name()) || left_out[*sources_.find({entry.name()})]) continue;
      diagnostics_.error("name-clash", place_or(entry.request->place, model_.file),
                         fmt::format("\"{}\" has a clip \"{}\" already", model_.file, entry.name()),
                         "Choose another name, or list the file's own under `skip_clips`.");
    }
    std::vector<source::Clip> clips;
    for (std::size_t i = 0; i < model_.clips.size(); ++i) {
      if (!left_out[i]) clips.push_back(std::move(model_.clips[i]));
      for (Requested* entry : made_from[i]) clips.push_back(std::move(entry->clip));
    }
    return clips;
  }

  source::Model& model_;
  Diagnostics& diagnostics_;
  NameIndex joints_;
  NameIndex sources_;
  std::vector<Requested> requested_;
};

}  // namespace

void apply_clip_settings(source::Model& model, const ModelRequest& request,
                         Diagnostics& diagnostics) {
  ClipSettings(model, diagnostics).apply(request);
}

}  // namespace animkiln::importers
