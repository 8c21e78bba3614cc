// What the C, Python and JavaScript games must print, worked out through the C++ API.
// usage: animkiln-reference showcase.akb game|pose [STATE to write at frame 60]
#include <animkiln/animkiln.h>

#include <cstdio>
#include <fstream>

using namespace animkiln;

namespace {

unsigned digest(std::span<const std::byte> bytes) {
  std::uint32_t hash = 2166136261U;
  for (const std::byte byte : bytes) hash = (hash ^ std::to_integer<unsigned>(byte)) * 16777619U;
  return hash;
}

Entity spawn_hero(World& world, const Bundle& bundle) {
  const Entity hero = spawn_model(world, *bundle.model("hero"));
  if (!play(world, hero, bundle, "move")) std::abort();
  world.get<Animator>(hero).set("speed", 2);
  return hero;
}

void print_game(World& world, const Bundle& bundle, const char* state_file) {
  const Entity scene = *spawn_scene(world, *bundle.find<Scene>("showcase"));
  const Entity hero = spawn_hero(world, bundle);
  if (!world.get<Animator>(hero).play_layer(0, *bundle.clip("wave"), {}, {.fade = 0.5}) ||
      !add_ik(world, hero, IkGoal::look_at("head", find_entity(world, scene, "wisp"))))
    std::abort();
  for (int frame = 1; frame <= 120; ++frame) {
    world.update(1.0 / 60);
    for (const Event& event : world.events())
      std::printf("%d %s\n", frame, std::string(event.name).c_str());
    if (frame % 20 != 0) continue;
    std::vector<ParticleInstance> particles(particle_counts(world).alive);
    fill_particles(world, particles);
    std::printf("%d pose %08x particles %08x\n", frame,
                digest(std::as_bytes(joint_matrices(world, hero))),
                digest(std::as_bytes(std::span(particles))));
    if (frame != 60 || state_file == nullptr) continue;
    const std::vector<std::byte> state = *save_world(world);
    std::ofstream(state_file, std::ios::binary)
        .write(reinterpret_cast<const char*>(state.data()), std::ssize(state));
  }
}

void print_pose(World& world, const Bundle& bundle) {
  const Entity hero = spawn_hero(world, bundle);
  for (int frame = 0; frame < 60; ++frame) world.update(1.0 / 60);
  for (const std::byte byte : std::as_bytes(joint_matrices(world, hero)))
    std::printf("%02x", std::to_integer<unsigned>(byte));
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const Bundle bundle = *Bundle::open(argv[1]);
  World world;
  if (std::string_view(argv[2]) == "game") {
    print_game(world, bundle, argv[3]);
  } else {
    print_pose(world, bundle);
  }
}
