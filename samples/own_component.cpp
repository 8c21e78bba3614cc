// A component of the game's own, driven by a baked curve.
#include <animkiln/bundle.h>
#include <animkiln/player.h>
#include <animkiln/properties.h>

#include <cstdio>
#include <string>

using namespace animkiln;

namespace {

class Light {
 public:
  float intensity = 0;

  Color color() const { return color_; }
  void set_color(Color color) {
    color_ = color;
    needs_upload = true;
  }
  bool needs_upload = false;

 private:
  Color color_;
};

int fail(const Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Result<Bundle> bundle = Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) return fail(bundle.error());
  const auto ignite = bundle->find<PropertyClip>("ignite");
  if (!ignite) return fail(ignite.error());

  // Once for each world: say what the names in the definitions stand for.
  World world;
  register_property(world, "light.intensity", &Light::intensity);
  register_property<Light>(world, "light.color", &Light::color, &Light::set_color);

  const Entity torch = world.create();
  world.add<Light>(torch);
  if (const Result<> played = play(world, torch, *ignite); !played) return fail(played.error());

  while (!player_status(world, torch, Player::clip)->finished) {
    world.update(0.125);
    const Light& light = world.get<Light>(torch);
    std::printf("%.3f s: intensity %.2f, blue %.2f\n", world.time(), light.intensity,
                light.color().b);
    for (const Event& event : world.events())
      std::printf("  %s\n", std::string(event.name).c_str());
  }

  // A curve needs no world or player: any code may sample it.
  const auto flare = bundle->find<Curve>("flare");
  if (!flare) return fail(flare.error());
  return world.get<Light>(torch).intensity == flare->sample<float>(flare->end_time()) ? 0 : 1;
}
