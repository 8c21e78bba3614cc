#include <animkiln/particle_effect.h>
#include <fmt/format.h>

#include <algorithm>

#include "importers/definitions/effect_values.h"
#include "importers/definitions/sections.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::string_view section_key = "particles";

// A value, or `{"min": a, "max": b}`. `read(field, fallback)` reads one value.
template <class T, class Read>
Between<T> read_between(const Field& field, Between<T> fallback, Read read) {
  if (!field.is_object()) return field ? Between<T>(read(field, fallback.min)) : fallback;
  const int errors = field.error_count();
  Object object(field);
  const Field min = object.required("min");
  const Field max = object.required("max");
  const Between<T> range(read(min, fallback.min), read(max, fallback.max));
  if constexpr (std::is_arithmetic_v<T>) {
    if (min && max && field.error_count() == errors && range.min > range.max) {
      min.error("out-of-range",
                fmt::format("\"{}\" has its min ({}) above its max ({})", field.key(), min.number(),
                            max.number()),
                "Swap them, or give one number.");
    }
  }
  return range;
}

template <class T>
Between<T> read_between(const Field& field, Between<T> fallback, Range range) {
  return read_between(field, fallback, [range](const Field& value, T otherwise) {
    return static_cast<T>(value.number(otherwise, range));
  });
}

Between<float> read_angles(const Field& field) {
  return read_between<float>(field, {}, [](const Field& value, float otherwise) {
    return read_degrees(value, otherwise, effect_number);
  });
}

Color read_color_or_grey(const Field& field, Color fallback) {
  if (!field.is_number()) return read_effect_color(field, fallback);
  const float grey = field.real(1, effect_number);
  return {grey, grey, grey, 1};
}

Vec3 read_vector(const Field& field, Range range) {
  const int errors = field.error_count();
  const Vec3 vector = read_vec3(field);
  if (field.error_count() == errors) check_numbers(field, range);
  return vector;
}

// An object, or just a type's word.
EmitterShape read_shape(const Field& field) {
  using Type = EmitterShape::Type;
  const int errors = field.error_count();
  Object object(field.is_text() ? Field() : field);
  EmitterShape shape;
  shape.type = (field.is_text() ? field : object.required("type"))
                   .word<Type>({{"point", Type::point},
                                {"sphere", Type::sphere},
                                {"hemisphere", Type::hemisphere},
                                {"box", Type::box},
                                {"cone", Type::cone},
                                {"circle", Type::circle},
                                {"edge", Type::edge}},
                               Type::point);
  if (field.error_count() != errors) object.ignore_rest();

  if (shape.type == Type::box) {
    const Field size = object["size"];
    shape.size = size.is_list() ? read_vector(size, effect_amount)
                                : Vec3{1, 1, 1} * size.real(1, effect_amount);
  } else if (shape.type == Type::edge) {
    shape.size.x = object["length"].real(1, effect_amount);
  } else if (shape.type != Type::point) {
    const bool cone = shape.type == Type::cone;
    shape.radius = object["radius"].real(cone ? 0 : 1, effect_amount);
    shape.thickness = object["thickness"].real(1, zero_to_one);
    if (cone) shape.angle = read_degrees(object["angle"], radians(25), {0, 180});
  }
  return shape;
}

ParticleBurst read_burst(const Field& field, double duration) {
  Object object(field);
  ParticleBurst burst;
  const Field time = object["time"];
  burst.time = time.number(0, seconds);
  if (duration > 0 && burst.time > duration) {
    time.error("out-of-range", fmt::format("this burst comes after the duration of {} s", duration),
               "Give it an earlier time, or the effect a longer duration.");
  }
  burst.count = object.required("count").whole();
  const Field interval = object["interval"];
  const Field cycles = object["cycles"];
  burst.interval = interval.number(0, effect_length);
  burst.cycles = cycles.whole(0, 1);
  if (burst.cycles > 1 && !interval) {
    cycles.error("missing-key", "a burst with several \"cycles\" needs an \"interval\"",
                 "Add the seconds between its repeats.");
  }
  return burst;
}

/// `on_event` is a name, several, or an object with those as its `name` and with a `min_weight`.
void read_triggers(const Context& context, Object& object, ParticleDesc& desc) {
  const Field events = object["on_event"];
  Object options(events.is_object() ? events : Field());
  desc.on_events = read_event_names(events.is_object() ? options.required("name") : events);
  desc.min_weight =
      options["min_weight"].real(object["min_weight"].real(0, zero_to_one), zero_to_one);
  desc.during = context.resolve_window(object["during"]);
}

void read_emission(Context& context, Object& object, ParticleDesc& desc) {
  desc.rate = object["rate"].number(0, effect_amount);
  desc.rate_over_distance = object["rate_over_distance"].number(0, effect_amount);
  desc.delay = object["delay"].number(0, seconds);
  desc.duration = object["duration"].number(0, seconds);
  const Field loop = object["loop"];
  desc.loop =
      loop.is_text() ? loop.word<bool>({{"once", false}, {"loop", true}}, false) : loop.flag();
  const Field bursts = object["bursts"];
  for (const Field burst : bursts.one_or_more())
    desc.bursts.push_back(read_burst(burst, desc.duration));
  check_list_length(bursts, max_particle_bursts);
  if (desc.loop && !object.field().peek("duration") && desc.rate == 0 && !desc.bursts.empty()) {
    loop.warning("no-duration",
                 "this effect loops but has no \"duration\", so its bursts never start over",
                 "Add the length of one loop as \"duration\".");
  }

  // `true` runs it for long enough to be steady.
  const Field prewarm = object["prewarm"];
  const double steady = std::min(desc.delay + desc.lifetime.max, max_effect_number);
  desc.prewarm = prewarm.is_flag() ? (prewarm.flag() ? steady : 0) : prewarm.number(0, seconds);
  read_triggers(context, object, desc);
  desc.image = context.name_image(object["image"]);
  desc.shape = read_shape(object["shape"]);
  desc.space = object["space"].word(
      {{"world", ParticleSpace::world}, {"local", ParticleSpace::local}}, desc.space);
  desc.inherit_velocity = object["inherit_velocity"].real(0, effect_number);
  desc.max_particles = object["max_particles"].whole(desc.max_particles, 1, max_particle_pool);
  desc.seed = object["seed"].whole();
  desc.cosmetic = object["cosmetic"].flag();
}

ParticleGround read_ground(const Field& field) {
  Object object(field);
  ParticleGround ground;
  ground.height = object["height"].real(ground.height, effect_number);
  ground.bounce = object["bounce"].real(ground.bounce, zero_to_one);
  ground.friction = object["friction"].real(ground.friction, zero_to_one);
  ground.die = object["die"].flag();
  return ground;
}

// An object, or just an effect's name.
SubEmitter read_sub_emitter(const Context& context, const Field& field) {
  Object object(field.is_text() ? Field() : field);
  const Symbol* effect =
      context.resolve(section_key, field.is_text() ? field : object.required("effect"));
  return {effect != nullptr ? effect->name : "", object["count"].whole(0, 1)};
}

void read_motion(Context& context, Object& object, ParticleDesc& desc) {
  desc.lifetime = read_between(object["lifetime"], desc.lifetime, seconds);
  desc.speed = read_between(object["speed"], desc.speed, effect_number);
  desc.velocity_over_life = read_life_curve(context, object["velocity_over_life"], ValueType::vec3);
  desc.gravity = read_vector(object["gravity"], effect_number);
  desc.drag = object["drag"].real(0, effect_amount);
  if (const Field ground = object["ground"]) desc.ground = read_ground(ground);
  if (const Field next = object["on_death"]) desc.on_death = read_sub_emitter(context, next);
}

void read_look(Context& context, Object& object, ParticleDesc& desc) {
  desc.size = read_between(object["size"], desc.size, effect_amount);
  desc.color = read_between(object["color"], desc.color, read_color_or_grey);
  desc.rotation = read_angles(object["rotation"]);
  desc.spin = read_angles(object["spin"]);
  desc.size_over_life = read_life_curve(context, object["size_over_life"], ValueType::scalar);
  desc.color_over_life = read_life_curve(context, object["color_over_life"], ValueType::color);
  desc.frame_over_life = read_life_curve(context, object["frame_over_life"], ValueType::scalar);
  desc.material = object["material"].text();
  desc.mesh = object["mesh"].text(desc.mesh);
  desc.billboard = object["billboard"].word({{"camera", Billboard::camera},
                                             {"velocity", Billboard::velocity},
                                             {"stretch", Billboard::velocity},
                                             {"off", Billboard::off},
                                             {"none", Billboard::off}},
                                            desc.billboard);
  desc.stretch = object["stretch"].real(desc.stretch, effect_amount);
  desc.columns = static_cast<std::uint16_t>(object["columns"].whole(1, 1, UINT16_MAX));
  desc.rows = static_cast<std::uint16_t>(object["rows"].whole(1, 1, UINT16_MAX));
  if (const Field frames = object["frame_over_life"];
      frames && !object["columns"] && !object["rows"]) {
    frames.warning("no-sheet", "this effect has one frame, so \"frame_over_life\" does nothing",
                   "Give the sprite sheet's \"columns\" and \"rows\".");
  }
}

ParticleDesc read_effect(Context& context, const Field& entry) {
  Object object(entry);
  ParticleDesc desc;
  read_motion(context, object, desc);
  read_emission(context, object, desc);
  read_look(context, object, desc);
  return desc;
}

void check_sub_emitters(Context& context, const Symbol& first) {
  const Field field = first.field.peek("on_death");
  std::vector<const Symbol*> chain{&first};
  std::string path = first.name;
  for (const ParticleDesc* desc = first.as<ParticleDesc>(); desc != nullptr && desc->on_death;) {
    const SubEmitter& link = *desc->on_death;
    const Symbol* next = context.find(section_key, link.effect);
    if (next == nullptr) return;
    path += " -> " + next->name;
    if (std::find(chain.begin(), chain.end(), next) != chain.end()) {
      // Each member of a cycle finds it, and the first by name speaks for all.
      const auto is_earlier = [&](const Symbol* other) { return other->name < first.name; };
      if (next != &first || std::any_of(chain.begin(), chain.end(), is_earlier)) return;
      return field.error("cycle", "sub-emitters form a cycle: " + path,
                         "Remove one of these \"on_death\" keys.");
    }
    if (chain.size() == max_sub_emitter_chain) {
      return field.error(
          "out-of-range",
          fmt::format("sub-emitters form a cycle or a chain of more than {} effects: {}",
                      max_sub_emitter_chain, path),
          "Remove one of these \"on_death\" keys.");
    }
    desc = next->as<ParticleDesc>();
    if (chain.size() == 1 && link.count == 0 && desc != nullptr && desc->bursts.empty()) {
      field.error(
          "missing-key",
          fmt::format("\"{}\" has no bursts to say how many particles a death makes", next->name),
          fmt::format(R"(Write "on_death": {{"effect": "{}", "count": 10}}, or give it a burst.)",
                      next->name));
    }
    chain.push_back(next);
  }
}

}  // namespace

Section particles_section() {
  return make_section<read_effect>(section_key, "particle effect", {.check = check_sub_emitters});
}

}  // namespace animkiln::importers::definitions
