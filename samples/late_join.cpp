// A server, and a client that joins in the middle of a combo:
//
//     sample-late_join combo.akb server | sample-late_join combo.akb client
//
// The server sends one character's state and then, for each frame, the input and a hash of its
// pose. The client plays on from the state, and fails if a single bit differs.
#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>
#include <animkiln/saved_state.h>

#include <cstdio>
#include <functional>
#include <iostream>
#include <string_view>

namespace {

struct Game {
  explicit Game(const animkiln::Bundle& bundle)
      : hero(animkiln::spawn_model(world, *bundle.model("hero"))) {}

  /// Returns a hash of the new pose.
  std::size_t step(bool attacks) {
    if (attacks) world.get<animkiln::Animator>(hero).trigger("attack");
    world.update(1.0 / 60);
    const auto pose = animkiln::joint_matrices(world, hero);
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(pose.data()), pose.size_bytes()});
  }

  animkiln::World world;
  animkiln::Entity hero;
};

int serve(const animkiln::Bundle& bundle) {
  constexpr int joins_at = 14;
  Game game(bundle);
  game.world.get<animkiln::Animator>(game.hero).play(*bundle.find<animkiln::Controller>("fighter"));
  for (int frame = 0; frame < 240; ++frame) {
    if (frame == joins_at) {
      const std::vector<std::byte> state = *animkiln::save_character(game.world, game.hero);
      std::cout << state.size();
      for (const std::byte byte : state) std::cout << ' ' << std::to_integer<int>(byte);
    }
    const bool attacks = frame % 30 == 12;
    const std::size_t hash = game.step(attacks);
    if (frame >= joins_at) std::cout << '\n' << attacks << ' ' << hash;
  }
  return 0;
}

int join(const animkiln::Bundle& bundle) {
  std::size_t size = 0;
  std::cin >> size;
  std::vector<std::byte> state;
  for (int byte = 0; state.size() < size && std::cin >> byte;)
    state.push_back(static_cast<std::byte>(byte));

  Game game(bundle);
  if (const auto loaded = animkiln::load_character(game.world, game.hero, state); !loaded) {
    std::fprintf(stderr, "%s\n", loaded.error().message.c_str());
    return 1;
  }
  int frames = 0;
  bool attacks = false;
  for (std::size_t hash = 0; std::cin >> attacks >> hash; ++frames) {
    if (game.step(attacks) == hash) continue;
    std::fprintf(stderr, "the poses differ after %d frames\n", frames);
    return 1;
  }
  std::printf("joined with %zu bytes, and agreed for %d frames\n", state.size(), frames);
  return frames > 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: sample-late_join combo.akb server|client\n", stderr);
    return 2;
  }
  const auto bundle = animkiln::Bundle::open(argv[1]);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  return std::string_view(argv[2]) == "server" ? serve(*bundle) : join(*bundle);
}
