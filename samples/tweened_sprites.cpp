// Three sprites, each set moving by a line or two: a coin, a wheel and a balloon.
#include <animkiln/bundle.h>
#include <animkiln/player.h>
#include <animkiln/tween.h>
#include <animkiln/world.h>

#include <cstdio>

using namespace animkiln;

namespace {

Entity add_sprite(World& world, Vec3 position) {
  const Entity entity = world.create();
  world.add(entity, Transform{.position = position});
  world.add(entity, Sprite{.size = {32, 32}});
  return entity;
}

void draw(Entity entity, const Sprite& sprite, const Transform& transform) {
  std::printf("  sprite %u at %6.1f %6.1f, turned %6.1f, frame %u, alpha %.2f\n", entity.index,
              transform.position.x, transform.position.y, degrees(to_euler(transform.rotation).z),
              sprite.frame, sprite.tint.a);
}

}  // namespace

int main(int argc, char** argv) {
  const Result<Bundle> bundle = Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto spin = bundle ? bundle->find<Flipbook>("spin") : bundle.error();
  const auto vanish = spin ? bundle->find<PropertyClip>("vanish") : spin.error();
  if (!vanish) {
    std::fprintf(stderr, "%s\n", vanish.error().message.c_str());
    return 1;
  }

  World world;

  // The coin drops and bounces. Its flipbook and its clip play beside the tween.
  const Entity coin = add_sprite(world, {0, 100, 0});
  move_to(world, coin, {0, 0, 0}, {.duration = 1.5, .ease = Ease::out_bounce});
  play(world, coin, *spin);
  play(world, coin, *vanish);

  // The wheel rolls on for ever, since each loop of a `_by` tween adds the whole change.
  const Entity wheel = add_sprite(world, {50, 0, 0});
  move_by(world, wheel, {100, 0, 0}, {.duration = 2, .loop = LoopMode::loop});
  rotate_by(world, wheel, {0, 0, radians(-360)}, {.duration = 2, .loop = LoopMode::loop});

  const Entity balloon = add_sprite(world, {});
  hover(world, balloon, {-50, 80, 0}, {-50, 100, 0},
        {.duration = 2, .ease = Ease::hermite, .loop = LoopMode::loop});

  for (int frame = 1; frame <= 150; ++frame) {
    world.update(1.0 / 60);
    for (const Event& event : world.events()) {
      if (event.type == EventType::finished && event.name == "vanish") world.destroy(event.entity);
    }
    if (frame % 30 != 0) continue;
    std::printf("%.1f s\n", world.time());
    world.each<Sprite, Transform>(draw);
  }
  return world.alive(coin) ? 1 : 0;
}
