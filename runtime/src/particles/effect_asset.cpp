#include <animkiln/particle_effect.h>

#include <bit>

#include "runtime/src/particles/effect.h"
#include "runtime/src/particles/stored.h"
#include "schemas/particles_generated.h"

namespace animkiln {
namespace {

using detail::all_within;
using detail::read_struct;

constexpr double most = max_effect_number;

template <class T>
bool is_range(Between<T> range, double min) {
  return all_within({range.min, range.max}, min) && range.min <= range.max;
}

// Each of these gives what is wrong, or null.
const char* emission_problem(const detail::EffectSettings& desc) {
  if (!all_within({desc.rate, desc.rate_over_distance}, 0)) return "a rate";
  if (!all_within({desc.delay, desc.duration, desc.prewarm}, 0))
    return "a delay, duration or prewarm";
  for (const ParticleBurst& burst : desc.bursts) {
    if (!all_within({burst.interval}, 0) ||
        !all_within({burst.time}, 0, desc.duration > 0 ? desc.duration : most)) {
      return "a burst's time or interval";
    }
  }
  const EmitterShape& shape = desc.shape;
  if (shape.type > EmitterShape::Type::edge || !all_within({shape.thickness}, 0, 1) ||
      !all_within({shape.radius, shape.size.x, shape.size.y, shape.size.z}, 0) ||
      !all_within({shape.angle}, 0, pi + 1e-5)) {
    return "a shape";
  }
  if (desc.space > ParticleSpace::local) return "a space";
  if (desc.max_particles == 0 || desc.max_particles > max_particle_pool) return "a max_particles";
  return nullptr;
}

const char* particle_problem(const detail::EffectSettings& desc) {
  if (!is_range(desc.lifetime, 0)) return "a lifetime";
  if (!is_range(desc.size, 0)) return "a size";
  if (!is_range(desc.speed, -most)) return "a speed";
  if (!is_range(desc.rotation, -most) || !is_range(desc.spin, -most)) return "a rotation or spin";
  if (!detail::is_moderate(desc.color.min) || !detail::is_moderate(desc.color.max))
    return "a colour";
  if (!all_within({desc.gravity.x, desc.gravity.y, desc.gravity.z, desc.inherit_velocity}, -most) ||
      !all_within({desc.drag}, 0)) {
    return "a gravity, drag or inherited velocity";
  }
  if (desc.ground && !(all_within({desc.ground->height}, -most) &&
                       all_within({desc.ground->bounce, desc.ground->friction}, 0, 1))) {
    return "a ground";
  }
  if (desc.billboard > Billboard::off || !all_within({desc.stretch}, 0)) return "a billboard";
  if (desc.columns == 0 || desc.rows == 0) return "a sprite sheet";
  return nullptr;
}

Result<> check_curves(const schema::ParticleEffect& table) {
  const std::pair<const schema::Curve*, ValueType> curves[] = {
      {table.size_over_life(), ValueType::scalar},
      {table.color_over_life(), ValueType::color},
      {table.velocity_over_life(), ValueType::vec3},
      {table.frame_over_life(), ValueType::scalar}};
  for (const auto& [curve, type] : curves) {
    if (Result<> checked = detail::check_life_curve(curve, type); !checked) return checked;
  }
  return {};
}

// These read into a `ParticleDesc`, or into `EffectSettings`.
template <class Desc>
void read_emission(const schema::ParticleEffect& table, Desc& desc) {
  const ParticleDesc defaults;
  desc.rate = table.rate();
  desc.rate_over_distance = table.rate_over_distance();
  for (flatbuffers::uoffset_t i = 0; i < detail::count(table.bursts()); ++i) {
    const schema::ParticleBurst& burst = *table.bursts()->Get(i);
    desc.bursts.push_back({burst.time(), burst.interval(), burst.count(), burst.cycles()});
  }
  desc.delay = table.delay();
  desc.duration = table.duration();
  desc.loop = table.loop();
  desc.prewarm = table.prewarm();
  detail::read_strings(table.on_events(), desc.on_events);
  desc.shape = read_struct(table.shape(), defaults.shape);
  desc.space = static_cast<ParticleSpace>(table.space());
  desc.inherit_velocity = table.inherit_velocity();
  desc.max_particles = table.max_particles();
  desc.seed = table.seed();
  desc.cosmetic = table.cosmetic();
  desc.during = detail::to_view(table.during());
  desc.min_weight = table.min_weight();
}

template <class Desc>
void read_motion(const schema::ParticleEffect& table, Desc& desc) {
  const ParticleDesc defaults;
  desc.lifetime = read_struct(table.lifetime(), defaults.lifetime);
  desc.speed = read_struct(table.speed(), defaults.speed);
  desc.gravity = read_struct(table.gravity(), defaults.gravity);
  desc.drag = table.drag();
  if (const schema::ParticleGround* ground = table.ground()) {
    desc.ground = {ground->height(), ground->bounce(), ground->friction(), ground->die()};
  }
  if (const schema::SubEmitter* next = table.on_death()) {
    desc.on_death.emplace().effect = detail::to_view(next->effect());
    desc.on_death->count = next->count();
  }
}

template <class Desc>
void read_look(const schema::ParticleEffect& table, Desc& desc) {
  const ParticleDesc defaults;
  desc.size = read_struct(table.size(), defaults.size);
  desc.color = read_struct(table.color(), defaults.color);
  desc.rotation = read_struct(table.rotation(), defaults.rotation);
  desc.spin = read_struct(table.spin(), defaults.spin);
  desc.material = detail::to_view(table.material());
  desc.mesh = detail::to_view(table.mesh());
  desc.billboard = static_cast<Billboard>(table.billboard());
  desc.stretch = table.stretch();
  desc.image = detail::to_view(table.image());
  desc.columns = table.columns();
  desc.rows = table.rows();
}

}  // namespace

Result<ParticleEffect> ParticleEffect::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::ParticleEffect>(asset, asset_kind);
  if (!root) return root.error();
  const schema::ParticleEffect& table = **root;
  if (detail::count(table.bursts()) > max_particle_bursts)
    return asset.error("has too many bursts");
  if (!detail::strings_fit(table.on_events()))
    return asset.error("names too many or too long events");
  if (const Result<> curves = check_curves(table); !curves)
    return asset.error(curves.error().message);

  const ParticleEffect effect(asset);
  const detail::EffectSettings desc = detail::read_settings(effect);
  for (const char* problem : {emission_problem(desc), particle_problem(desc)}) {
    if (problem != nullptr) return asset.error(std::string("has ") + problem + " out of range");
  }
  return effect;
}

ParticleDesc ParticleEffect::describe() const {
  const auto& table = detail::root<schema::ParticleEffect>(*this);
  ParticleDesc desc;
  read_emission(table, desc);
  read_motion(table, desc);
  read_look(table, desc);
  desc.size_over_life = detail::read_life_curve(table.size_over_life());
  desc.color_over_life = detail::read_life_curve(table.color_over_life());
  desc.velocity_over_life = detail::read_life_curve(table.velocity_over_life());
  desc.frame_over_life = detail::read_life_curve(table.frame_over_life());
  return desc;
}

detail::EffectSettings detail::read_settings(const ParticleEffect& effect) {
  const auto& table = root<schema::ParticleEffect>(effect);
  EffectSettings settings;
  read_emission(table, settings);
  read_motion(table, settings);
  read_look(table, settings);
  return settings;
}

detail::LifeCurves detail::life_curves(const ParticleEffect& effect) {
  const auto& table = root<schema::ParticleEffect>(effect);
  return {view_curve(table.size_over_life()), view_curve(table.color_over_life()),
          view_curve(table.velocity_over_life()), view_curve(table.frame_over_life())};
}

EncodedAsset encode(const ParticleDesc& desc) {
  flatbuffers::FlatBufferBuilder out;
  std::vector<flatbuffers::Offset<schema::ParticleBurst>> each_burst;
  each_burst.reserve(desc.bursts.size());
  for (const auto& [time, interval, count, cycles] : desc.bursts) {
    each_burst.push_back(schema::CreateParticleBurst(out, time, interval, count, cycles));
  }
  const auto bursts = out.CreateVector(each_burst);
  const auto events = detail::write_strings(out, desc.on_events);
  const auto size_curve = detail::write_life_curve(out, desc.size_over_life);
  const auto color_curve = detail::write_life_curve(out, desc.color_over_life);
  const auto velocity_curve = detail::write_life_curve(out, desc.velocity_over_life);
  const auto frame_curve = detail::write_life_curve(out, desc.frame_over_life);
  flatbuffers::Offset<schema::ParticleGround> ground;
  if (desc.ground) {
    const auto [height, bounce, friction, die] = *desc.ground;
    ground = schema::CreateParticleGround(out, height, bounce, friction, die);
  }
  flatbuffers::Offset<schema::SubEmitter> on_death;
  if (desc.on_death) {
    const auto name = out.CreateString(desc.on_death->effect);
    on_death = schema::CreateSubEmitter(out, name, desc.on_death->count);
  }
  const auto material = out.CreateString(desc.material);
  const auto mesh = out.CreateString(desc.mesh);
  const auto image = desc.image.empty() ? 0 : out.CreateString(desc.image);
  const auto during = desc.during.empty() ? 0 : out.CreateString(desc.during);

  const auto shape = std::bit_cast<schema::EmitterShape>(desc.shape);
  const auto lifetime = std::bit_cast<schema::TimeRange>(desc.lifetime);
  const auto size = std::bit_cast<schema::FloatRange>(desc.size);
  const auto speed = std::bit_cast<schema::FloatRange>(desc.speed);
  const auto color = std::bit_cast<schema::ColorRange>(desc.color);
  const auto rotation = std::bit_cast<schema::FloatRange>(desc.rotation);
  const auto spin = std::bit_cast<schema::FloatRange>(desc.spin);
  const auto gravity = std::bit_cast<schema::Vec3>(desc.gravity);
  const auto table = schema::CreateParticleEffect(
      out, desc.rate, desc.rate_over_distance, bursts, desc.delay, desc.duration, desc.loop,
      desc.prewarm, events, &shape, static_cast<schema::ParticleSpace>(desc.space),
      desc.inherit_velocity, &lifetime, &size, &speed, &color, &rotation, &spin, size_curve,
      color_curve, velocity_curve, frame_curve, &gravity, desc.drag, ground, on_death, material,
      mesh, static_cast<schema::Billboard>(desc.billboard), desc.stretch, desc.columns, desc.rows,
      desc.max_particles, desc.seed, desc.cosmetic, during, desc.min_weight, image);
  return detail::finish_asset(out, table, ParticleEffect::asset_kind,
                              desc.during.empty() && desc.min_weight == 0 ? 1 : 2);
}

}  // namespace animkiln
