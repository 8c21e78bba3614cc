#include <animkiln/animkiln.h>

#include <cstring>

#include "tests/runtime/whole_world/everything.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

/// Hands out one buffer, with the alignment asked for and never more. It reuses nothing.
class Arena {
 public:
  Arena() {
    const auto allocate = [](void* self, std::size_t size, std::size_t alignment) {
      return static_cast<Arena*>(self)->take(size, alignment);
    };
    const auto deallocate = [](void* self, void* memory, std::size_t size, std::size_t alignment) {
      static_cast<Arena*>(self)->give_back(memory, size, alignment);
    };
    must(set_allocator({allocate, deallocate, this}));
  }
  ~Arena() { CHECK(set_allocator({}).ok()); }

  std::size_t blocks = 0;
  std::size_t live_bytes = 0;
  std::size_t wrong_frees = 0;

 private:
  void* take(std::size_t size, std::size_t alignment) {
    const std::size_t request[] = {size, alignment};
    used_ += sizeof request;
    while (reinterpret_cast<std::uintptr_t>(buffer_.data() + used_) % (2 * alignment) != alignment)
      ++used_;
    if (used_ + size > buffer_.size()) return nullptr;
    std::byte* memory = &buffer_[used_];
    std::memcpy(memory - sizeof request, request, sizeof request);
    used_ += size;
    live_bytes += size;
    ++blocks;
    return memory;
  }
  void give_back(void* memory, std::size_t size, std::size_t alignment) {
    const std::size_t request[] = {size, alignment};
    wrong_frees +=
        std::memcmp(static_cast<std::byte*>(memory) - sizeof request, request, sizeof request) != 0;
    live_bytes -= size;
  }

  std::vector<std::byte> buffer_ = std::vector<std::byte>(32 << 20);
  std::size_t used_ = 0;
};

struct Sway {
  static constexpr PassStage stage = PassStage::local;

  void run(const PassContext& /*context*/, LocalPose /*pose*/) const {}
};

struct EvenMix {
  void steer(Steering& /*steering*/) const {}
};

struct Lamp {
  float brightness = 0;
};

/// Uses every system, and gives false if a call fails. Assertions would allocate.
bool play_everything(const Bundle& bundle, const Bundle& fresh, std::vector<std::byte>& snapshot) {
  World world;
  bool ok = bundle.verify() && register_pass<Sway>(world, "a pass with a long name") &&
            register_property(world, "a lamp's own brightness", &Lamp::brightness);
  register_node<EvenMix>(world, "a node with a long name");
  trace_sequences(world);
  const Entity party = *spawn_scene(world, *bundle.find<Scene>("party"));
  const Entity hero = find_entity(world, party, "hero");
  world.add<Lamp>(hero);
  ok = ok && add_pass<Sway>(world, hero) && world.get<Animator>(hero).graph().add_custom(EvenMix{});
  ok = ok && play(world, find_entity(world, party, "walker"), bundle, "move", {.fade = 0.2});
  ParticleInstance particles[256];
  EffectVertex vertices[256];
  for (int update = 0; update < 120; ++update) {
    world.update(1.0 / 60);
    skinning_matrices(world, hero);
    fill_particles(world, particles, {.sort_from = Vec3{}});
    fill_trails(world, vertices, {});
    if (update == 30) world.save(snapshot);
    if (update == 40) ok = ok && world.reload(bundle, fresh);
    if (update == 50) ok = ok && world.restore(snapshot);
  }
  world.destroy(party);
  world.release(fresh);
  for (int update = 0; update < 3; ++update) world.update(1);
  return ok && !world.holds(fresh);
}

TEST_CASE("allocator: the runtime takes all of its memory from the hook, and gives it back") {
  const ScratchFolder folder;
  const std::string path = [&] {
    const Bundle made = everything();
    return folder.write("everything.akb",
                        {reinterpret_cast<const char*>(made.bytes().data()), made.bytes().size()});
  }();
  const std::string golden = source_path("tests/golden/v1/everything.akb");
  std::vector<std::byte> snapshot;
  snapshot.reserve(1 << 20);

  Arena arena;
  const std::size_t before = allocation_count();
  const bool played = play_everything(*Bundle::open(path), *Bundle::load(path), snapshot);
  const bool verified = Bundle::load(golden)->verify().ok();
  const std::size_t past_the_hook = allocation_count() - before;
  CHECK(played);
  CHECK(verified);
  CHECK(past_the_hook == 0);
  CHECK(arena.blocks > 0);
  CHECK(arena.live_bytes == 0);
  CHECK(arena.wrong_frees == 0);
}

TEST_CASE("allocator: it cannot change under live memory, nor be half given") {
  CHECK_FALSE(set_allocator({.allocate = [](void*, std::size_t, std::size_t) -> void* {
                return nullptr;
              }}).ok());
  const World world;
  CHECK_FALSE(set_allocator({}).ok());
}

TEST_CASE("allocator: bundles do not need operator new to align to 16") {
  const Bundle original = everything();
  const std::string path = source_path("tests/golden/v1/everything.akb");
  if (!misalign_allocations(true)) return;
  std::vector<std::byte> bytes(original.bytes().begin(), original.bytes().end());
  const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
  BundleBuilder builder;
  builder.add("dust", encode(ParticleDesc{}));
  const Result<Bundle> bundles[] = {Bundle::adopt(std::move(bytes)), Bundle::load(path),
                                    builder.finish()};
  std::vector<std::byte> snapshot;
  const bool played = bundles[0] && play_everything(original, *bundles[0], snapshot);
  misalign_allocations(false);
  CHECK(address % 16 == 8);
  CHECK(played);
  for (const Result<Bundle>& bundle : bundles) must(must(bundle).verify());
}

}  // namespace
}  // namespace animkiln::test
