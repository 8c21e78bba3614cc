#include "stage.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/follower.h>
#include <animkiln/matcher.h>
#include <animkiln/particles.h>
#include <animkiln/play.h>
#include <animkiln/player.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>
#include <animkiln/trails.h>

#include <algorithm>

#include "staged_scene.h"

namespace animkiln::preview {
namespace {

constexpr double longest_update = 1.0 / 60;

Transform on_circle(double time) {
  const auto angle = static_cast<float>(std::fmod(time, 1.5) / 1.5) * 2 * pi;
  return {{std::sin(angle), 0.5F, std::cos(angle)}, from_axis_angle({0, 1, 0}, angle + pi / 2)};
}

/// Long enough for the last particle to die or, if emission has no end, for it to settle.
double duration_of(const ParticleDesc& effect) {
  const bool flows = effect.rate > 0 || effect.rate_over_distance > 0;
  double emission = effect.duration > 0 ? effect.duration
                    : flows             ? std::max(effect.lifetime.max, 1.0)
                                        : 0;
  for (const ParticleBurst& burst : effect.bursts) {
    emission = std::max(emission,
                        burst.time + burst.interval * (burst.cycles == 0 ? 3 : burst.cycles - 1));
  }
  return std::min(effect.delay + emission + effect.lifetime.max + (effect.on_death ? 1 : 0), 10.0);
}

}  // namespace

Result<std::unique_ptr<Stage>> Stage::make(const Asset& subject,
                                           const std::optional<Model>& model) {
  auto stage = std::make_unique<Stage>();
  stage->bundle_ = subject.bundle();
  if (const Result<> ready = stage->set_up(subject, model); !ready) return ready.error();
  stage->update(0);
  return stage;
}

std::shared_ptr<const Bitmap> Stage::sheet(Name image) {
  return image == Name() || !bundle_ ? nullptr : bitmaps_.find(find_image(*bundle_, image));
}

Result<> Stage::set_up(const Asset& subject, const std::optional<Model>& model) {
  const AssetKind kind = subject.kind();
  if (kind == Scene::asset_kind) return set_scene(subject);
  if (kind == ParticleEffect::asset_kind || kind == Trail::asset_kind)
    return set_effect(subject, add_actor(subject));
  if (kind == PropertyClip::asset_kind || kind == Flipbook::asset_kind) {
    return set_sprite_or_properties(subject);
  }
  if (kind == Spline::asset_kind) {
    const Result<Spline> spline = Spline::from(subject);
    if (!spline) return spline.error();
    repeats_ = true;
    return follow(world_, add_actor(subject), *spline,
                  {.duration = duration_, .loop = LoopMode::loop, .face = true});
  }
  if (kind == Sequence::asset_kind && !model) {
    const Entity alone = add_actor(subject);
    Result<> started = play(world_, alone, subject);
    if (started || subject.bundle().assets(Model::asset_kind).empty()) return started;
    world_.destroy(alone);
    actors_.clear();
  }
  return set_character(subject, model);
}

Result<> Stage::set_scene(const Asset& subject) {
  const Result<StagedScene> staged = stage_scene(world_, subject.bundle(), subject.name());
  if (!staged) return staged.error();
  const SceneDesc& desc = staged->desc;
  for (const SceneEntity& entity : desc.entities) {
    actors_.push_back({entity.name, staged->entities[actors_.size()], entity.ground});
    for (const NamedValue& property : entity.properties) properties_.push_back(property.name);
  }
  std::sort(properties_.begin(), properties_.end());
  properties_.erase(std::unique(properties_.begin(), properties_.end()), properties_.end());
  for (const Cue& cue : desc.cues) duration_ = std::max(duration_, cue.time + 2);
  return {};
}

Result<> Stage::set_effect(const Asset& subject, Entity entity) {
  const auto circle = [&] { world_.get<Transform>(circling_ = entity) = on_circle(0); };
  if (const Result<Trail> trail = Trail::from(subject)) {
    circle();
    return start_trail(world_, entity, *trail);
  }
  const Result<ParticleEffect> effect = ParticleEffect::from(subject);
  if (!effect) return effect.error();
  const ParticleDesc desc = effect->describe();
  duration_ = duration_of(desc);
  if (desc.rate_over_distance > 0) circle();
  // Nothing here would send the event that it waits for.
  return desc.on_events.empty() ? start_emitter(world_, entity, *effect)
                                : burst(world_, entity, *effect);
}

/// Plays on the one entity of a scene that is made to have what the subject animates.
Result<> Stage::set_sprite_or_properties(const Asset& subject) {
  SceneEntity entity{.name = "subject"};
  if (const Result<Flipbook> flipbook = Flipbook::from(subject)) {
    last_for(flipbook->duration(), flipbook->loop());
  } else if (const Result<PropertyClip> clip = PropertyClip::from(subject)) {
    last_for(clip->duration(), clip->loop());
    for (std::size_t i = 0; i < clip->track_count(); ++i) {
      const auto [target, curve] = clip->track(i);
      if (target.starts_with("sprite.")) entity.sprite = Sprite{};
      if (!property_type(world_, target))
        entity.properties.push_back({std::string(target), curve.sample(0)});
    }
  }
  BundleBuilder builder;
  builder.add("stage", encode(SceneDesc{{entity}}));
  const Result<Bundle> bundle = builder.finish();
  const Result<> staged = bundle ? set_scene(bundle->assets().front()) : bundle.error();
  return staged ? play(world_, actors_.front().entity, subject) : staged;
}

Result<> Stage::set_character(const Asset& subject, const std::optional<Model>& model) {
  if (const Result<Clip> clip = Clip::from(subject)) last_for(clip->duration(), clip->loop());
  if (subject.kind() == Matcher::asset_kind) duration_ = 12;
  std::vector<Asset> candidates = subject.bundle().assets(Model::asset_kind);
  const bool is_model = subject.kind() == Model::asset_kind;
  if (is_model) candidates = {subject};
  if (subject.owner()) candidates = {*subject.owner()};
  if (model) candidates = {*model};

  Result<> started = subject.error("needs a model to play on, and the bundle has none");
  for (const Asset& asset : candidates) {
    const Result<Model> candidate = Model::from(asset);
    if (!candidate) return candidate.error();
    const Entity entity = spawn_model(world_, *candidate);
    started = is_model ? Result<>() : play(world_, entity, subject);
    if (started) {
      actors_.push_back({std::string(asset.name()), entity});
      break;
    }
    world_.destroy(entity);
  }
  return started;
}

Entity Stage::add_actor(const Asset& subject) {
  const Entity entity = world_.create();
  world_.add<Transform>(entity);
  actors_.push_back({std::string(subject.name()), entity});
  return entity;
}

void Stage::last_for(double duration, LoopMode loop) {
  duration_ = loop == LoopMode::ping_pong ? 2 * duration : duration;
  repeats_ = loop != LoopMode::once;
}

void Stage::advance_to(double time) {
  while (time - time_ > 1e-9) update(std::min(time - time_, longest_update));
}

void Stage::find_ending() {
  advance_to(duration_ + 7);
  for (const Mark& mark : marks_) {
    if (mark.is_ending) duration_ = std::max(duration_, mark.time + 0.5);
  }
}

void Stage::update(double dt) {
  time_ += dt;
  if (circling_) world_.get<Transform>(circling_) = on_circle(time_);
  world_.update(dt);
  for (const Event& event : world_.events()) {
    const auto actor = std::find_if(actors_.begin(), actors_.end(),
                                    [&](const Actor& each) { return each.entity == event.entity; });
    const bool is_ending =
        event.type == EventType::finished && world_.get<Animator>(event.entity).state().empty();
    marks_.push_back({time_ - event.age, actor == actors_.end() ? Actor{} : *actor,
                      std::string(event.name), event.type, is_ending});
  }
}

}  // namespace animkiln::preview
