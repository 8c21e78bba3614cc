#include <animkiln/blend.h>
#include <animkiln/clip.h>
#include <animkiln/controller.h>
#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/image.h>
#include <animkiln/matcher.h>
#include <animkiln/mesh.h>
#include <animkiln/model.h>
#include <animkiln/particle_effect.h>
#include <animkiln/property_clip.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>
#include <animkiln/spline.h>
#include <animkiln/springs.h>
#include <animkiln/trails.h>

#include <cmath>

#include "cli/inspect/controller_text.h"
#include "cli/inspect/description.h"
#include "cli/inspect/gait.h"
#include "cli/shell/failure.h"
#include "runtime/src/bundle/flat.h"
#include "schemas/clip_generated.h"

namespace animkiln::cli {
namespace {

template <class Get>
auto collect(std::size_t count, const Get& get) {
  std::vector<decltype(get(count))> items;
  items.reserve(count);
  for (std::size_t index = 0; index < count; ++index) items.push_back(get(index));
  return items;
}

template <class Item>
std::vector<std::string_view> names_of(const std::vector<Item>& items) {
  return collect(items.size(), [&](auto i) { return std::string_view(items[i].name); });
}

void tell(const Model& model, Description& out) {
  out.count("joint_count", model.joint_count());
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    out.mentions.push_back({"joints", std::string(model.joint_name(joint))});
  }
  out.names("morphs", collect(model.morph_count(), [&](auto i) { return model.morph_name(i); }));
  out.names("masks", collect(model.mask_count(), [&](auto i) { return model.mask(i).name; }));
  out.names("lods", collect(model.lod_count(), [&](auto i) { return model.lod(i).name; }));
  out.count("skins", model.skin_count());
  if (spring_bone_count(model) > 0) out.count("spring_bones", spring_bone_count(model));
}

// A game has no use for these, so they are no part of `Clip`, which does not check them.
void tell_drawn_errors(const schema::Clip& clip, Description& out) {
  for (const auto& [key, mm] : {std::pair{"any_time_error_mm", clip.any_time_error_mm()},
                                std::pair{"mesh_error_mm", clip.mesh_error_mm()}}) {
    if (mm && std::isfinite(*mm)) out.number(key, *mm, "mm");
  }
}

void tell(const Clip& clip, Description& out) {
  out.number("duration", clip.duration(), "s");
  out.number("rate", clip.rate(), "fps");
  out.word("codec", clip.codec() == ClipCodec::fast ? "fast" : "compact");
  out.number("max_error_mm", clip.max_error_mm(), "mm");
  tell_drawn_errors(detail::root<schema::Clip>(clip), out);
  out.loop(clip.loop());
  out.flag("additive", clip.additive());
  if (clip.has_root_motion() && clip.duration() > 0) {
    const RootMotion whole = clip.root_motion(clip.duration());
    const auto seconds = static_cast<float>(clip.duration());
    out.number("root_motion_speed", length(whole.translation) / seconds, "m/s");
    out.number("root_motion_turn", degrees(whole.yaw), "deg");
  }
  const Result<Model> model = clip.owner() ? Model::from(*clip.owner()) : Error{};
  const std::optional<Gait> gait =
      model && clip.fits(*model) ? gait_of(*model, clip) : std::nullopt;
  if (gait && gait->stride_velocity) {
    const Vec3 velocity = *gait->stride_velocity;
    out.number("stride_speed", length(velocity), "m/s");
    out.number("stride_direction", std::round(degrees(std::atan2(velocity.x, velocity.z))) + 0.0F,
               "deg");
  }
  out.events("events", collect(clip.event_count(), [&](auto i) { return clip.event(i); }));
  out.events("sounds", collect(clip.sound_count(), [&](auto i) {
               return ClipEvent{clip.sound(i).time, clip.sound(i).name};
             }));
  out.windows(collect(clip.window_count(), [&](auto i) { return clip.window(i); }));
  out.events("markers", collect(clip.marker_count(), [&](auto i) { return clip.marker(i); }));
  out.names("clip_curves", collect(clip.curve_count(), [&](auto i) { return clip.curve_name(i); }));
}

void tell(const Mesh& mesh, Description& out) {
  out.count("vertices", mesh.vertex_count());
  out.count("triangles", mesh.stream(MeshAttribute::indices).count / 3);
  out.word("material", mesh.material());
  out.flag("skinned", mesh.skin().has_value());
  out.count("morph_targets", mesh.morph_target_count());
  out.facts.push_back(
      {"visible", mesh.visible() ? "true" : "false", mesh.visible() ? "yes" : "no"});
  out.count("lod", mesh.lod());
  if (mesh.is_compact()) out.flag("compact", true);
  if (mesh.texture_count() > 0)
    out.list("textures",
             collect(mesh.texture_count(), [&](auto i) { return mesh.texture(i).image; }));
}

void tell(const EncodedImage& image, Description& out) {
  out.word("media_type", image.media_type());
}

void tell(const Curve& curve, Description& out) {
  out.word("type", type_name(curve.type()));
  out.count("keys", curve.key_count());
  out.number("duration", curve.end_time(), "s");
}

void tell(const PropertyClip& clip, Description& out) {
  out.number("duration", clip.duration(), "s");
  out.loop(clip.loop());
  out.names("properties",
            collect(clip.track_count(), [&](auto i) { return clip.track(i).target; }));
  out.events("events", collect(clip.event_count(), [&](auto i) { return clip.event(i); }));
}

void tell(const Flipbook& flipbook, Description& out) {
  out.number("duration", flipbook.duration(), "s");
  out.loop(flipbook.loop());
  out.count("frames", flipbook.frames().size());
  out.number("fps", flipbook.fps());
}

void tell(const Spline& spline, Description& out) {
  out.count("points", spline.path().points().size());
  out.number("length", spline.path().length());
}

void tell(const Blend& blend, Description& out) {
  out.names("parameters",
            collect(blend.parameter_count(), [&](auto i) { return blend.parameter(i); }));
  auto clips = collect(blend.node_count(), [&](auto i) { return blend.node(i).clip; });
  std::erase(clips, "");
  out.list("clips", clips);
}

void tell(const Matcher& matcher, Description& out) {
  auto parameters =
      collect(matcher.parameter_count(), [&](auto i) { return matcher.parameter(i); });
  std::erase(parameters, "");
  out.names("parameters", parameters);
  out.list("clips", collect(matcher.clip_count(), [&](auto i) { return matcher.clip(i); }));
  out.count("frames", matcher.frame_count());
  out.number("top_speed", matcher.top_speed(), "m/s");
}

void tell(const Controller& controller, Description& out) {
  const ControllerDesc desc = controller.describe();
  out.names("parameters", names_of(desc.parameters));
  out.names("states", names_of(desc.states));
  out.count("transitions", desc.transitions.size());
  std::vector<std::string_view> events;
  for (const ControllerState& state : desc.states) {
    out.detail("state " + state.name, describe(state));
    events.insert(events.end(), {state.on_enter, state.on_exit});
  }
  std::erase(events, "");
  out.names("events", events);
  for (const Transition& transition : desc.transitions)
    out.detail(transition.from + " -> " + transition.to, describe(transition));
}

void gather_events(const std::vector<Step>& steps, std::vector<std::string_view>& events) {
  for (const Step& step : steps) {
    if (step.type == StepType::event) events.emplace_back(step.name);
    gather_events(step.steps, events);
  }
}

void tell(const Sequence& sequence, Description& out) {
  const std::vector<Step> steps = sequence.describe().steps;
  out.list("steps", collect(steps.size(), [&](auto i) { return type_name(steps[i].type); }));
  std::vector<std::string_view> events;
  gather_events(steps, events);
  out.names("events", events);
}

void tell(const Scene& scene, Description& out) {
  const SceneDesc desc = scene.describe();
  out.names("entities", names_of(desc.entities));
  out.count("cues", desc.cues.size());
  out.flag("exact", desc.exact);
  std::vector<std::string_view> events;
  for (const Cue& cue : desc.cues) {
    if (cue.event) events.emplace_back(cue.event->name);
  }
  out.names("events", events);
}

void tell(const ParticleEffect& effect, Description& out) {
  const ParticleDesc desc = effect.describe();
  out.number("rate", desc.rate, "a second");
  out.count("bursts", desc.bursts.size());
  out.number("longest_life", desc.lifetime.max, "s");
  out.count("max_particles", desc.max_particles);
  out.word("material", desc.material);
  out.names("events", {desc.on_events.begin(), desc.on_events.end()});
  out.word("during", desc.during);
  if (desc.min_weight > 0) out.number("min_weight", desc.min_weight);
}

void tell(const Trail& trail, Description& out) {
  const TrailDesc desc = trail.describe();
  out.number("lifetime", desc.lifetime, "s");
  out.word("material", desc.material);
  std::vector<std::string_view> events(desc.start_on.begin(), desc.start_on.end());
  events.insert(events.end(), desc.stop_on.begin(), desc.stop_on.end());
  out.word("during", desc.during);
  out.names("events", events);
}

template <class... Views>
Description describe_as_one_of(const Asset& asset) {
  Description description;
  ((asset.kind() == Views::asset_kind ? tell(take(Views::from(asset)), description) : void()), ...);
  return description;
}

}  // namespace

Description describe(const Asset& asset) {
  return describe_as_one_of<Blend, Clip, Controller, Curve, EncodedImage, Flipbook, Matcher, Mesh,
                            Model, ParticleEffect, PropertyClip, Scene, Sequence, Spline, Trail>(
      asset);
}

}  // namespace animkiln::cli
