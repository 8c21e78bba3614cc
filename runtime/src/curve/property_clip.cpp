#include <animkiln/detail/memory.h>
#include <animkiln/property_clip.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/curve/sample.h"
#include "runtime/src/curve/sorted_by_time.h"
#include "runtime/src/curve/stored.h"
#include "runtime/src/host/sort.h"
#include "schemas/property_clip_generated.h"

namespace animkiln {
namespace {

using Table = schema::PropertyClip;

Result<> check_size(const Asset& asset, const Table& table) {
  detail::SizeBudget budget;
  budget.add_names(table.events());
  budget.add_each(table.tracks(), [&](const schema::Track& track) {
    budget.add(track.target(), track.curve()->times());
  });
  return budget.check(asset);
}

Result<> check_tracks(const Table& table) {
  if (table.tracks() == nullptr) return {};
  detail::Vector<std::string_view> targets;
  for (const schema::Track* track : *table.tracks()) {
    if (const Result<> checked = detail::check_curve(track->curve()); !checked) {
      return Error{(checked.error().message + ", in the track \"")
                       .append(detail::to_view(track->target()))
                       .append("\"")};
    }
    targets.push_back(detail::to_view(track->target()));
  }
  detail::sort(targets);
  if (!targets.empty() && targets.front().empty()) return Error{"has a track without a target"};
  const auto repeated = std::adjacent_find(targets.begin(), targets.end());
  if (repeated == targets.end()) return {};
  return Error{"has two tracks for \"" + std::string(*repeated) + '"'};
}

Result<> check_events(const Table& table) {
  if (table.events() == nullptr) return {};
  double earliest = 0;
  for (const schema::Event* event : *table.events()) {
    if (!(event->time() >= earliest && event->time() <= table.duration())) {
      return Error{"has an event outside its length, or out of order"};
    }
    if (event->value().has_value() && !std::isfinite(*event->value())) {
      return Error{"has an event whose value is not finite"};
    }
    earliest = event->time();
  }
  return {};
}

}  // namespace

EncodedAsset encode(const PropertyClipDesc& desc) {
  flatbuffers::FlatBufferBuilder builder;
  double longest = 0;
  std::vector<flatbuffers::Offset<schema::Track>> tracks;
  for (const TrackDesc& track : desc.tracks) {
    for (const CurveKey& key : track.curve.keys) longest = std::max(longest, key.time);
    const auto target = builder.CreateString(track.target);
    tracks.push_back(
        schema::CreateTrack(builder, target, detail::write_curve(builder, track.curve)));
  }
  const double duration = desc.length.value_or(longest);

  std::vector<flatbuffers::Offset<schema::Event>> events;
  for (const EventDesc* event : detail::sorted_by_time(desc.events)) {
    const bool at_end = event->time > duration && event->time <= duration + time_epsilon;
    events.push_back(schema::CreateEvent(builder, at_end ? duration : event->time,
                                         builder.CreateString(event->name), event->value));
  }
  const auto table = schema::CreatePropertyClipDirect(
      builder, duration, static_cast<schema::LoopMode>(desc.loop), &tracks, &events);
  return detail::finish_asset(builder, table, PropertyClip::asset_kind);
}

Result<PropertyClip> PropertyClip::from(const Asset& asset) {
  const Result<const Table*> checked = detail::checked_root<Table>(asset, asset_kind);
  if (!checked) return checked.error();
  const Table& table = **checked;
  if (table.loop() > schema::LoopMode::MAX) return asset.error("has an unknown loop mode");
  if (const Result<> held = check_size(asset, table); !held) return held.error();
  Result<> parts = check_tracks(table);
  if (parts && !(table.duration() >= 0 && table.duration() <= detail::max_curve_time)) {
    return asset.error("has a length that is not from 0 to 1e9 seconds");
  }
  if (parts) parts = check_events(table);
  if (!parts) return asset.error(parts.error().message);
  return PropertyClip(asset);
}

double PropertyClip::duration() const { return detail::root<Table>(*this).duration(); }

LoopMode PropertyClip::loop() const {
  return static_cast<LoopMode>(detail::root<Table>(*this).loop());
}

std::size_t PropertyClip::track_count() const {
  return detail::count(detail::root<Table>(*this).tracks());
}

Track PropertyClip::track(std::size_t index) const {
  if (index >= track_count()) return {};
  const schema::Track& track =
      *detail::root<Table>(*this).tracks()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {detail::to_view(track.target()), detail::view_curve(track.curve())};
}

std::size_t PropertyClip::event_count() const {
  return detail::count(detail::root<Table>(*this).events());
}

ClipEvent PropertyClip::event(std::size_t index) const {
  if (index >= event_count()) return {};
  const schema::Event& event =
      *detail::root<Table>(*this).events()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {event.time(), detail::to_view(event.name()), event.value()};
}

}  // namespace animkiln
