#include <animkiln/saved_state.h>

#include <algorithm>

#include "runtime/src/bundle/hash.h"
#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/host/sort.h"
#include "runtime/src/saved/sections.h"
#include "runtime/src/systems/character/character_system.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/trails/trail_system.h"

// Saved state is a tag, a version, its fields and a checksum. It is read twice: once to check it,
// and once, when nothing can fail any more, to apply it.
namespace animkiln {
namespace {

using detail::Archive;
using detail::CharacterScope;
using detail::RegistryAccess;
using detail::Vector;

using Tag = std::array<char, 3>;
constexpr Tag character_tag{'A', 'K', 'C'};
constexpr Tag world_tag{'A', 'K', 'W'};

std::uint32_t checksum(std::span<const std::byte> bytes) {
  return static_cast<std::uint32_t>(detail::hash_bytes(bytes));
}

Error failure(std::string_view problem) {
  return {std::string("the saved state ").append(problem)};
}

template <class Exchange>
Result<std::vector<std::byte>> save(Tag tag, Exchange exchange) {
  Vector<std::byte> bytes;
  Archive archive(bytes);
  std::uint32_t version = saved_state_version;
  archive.raw(tag.data(), tag.size());
  archive(version);
  exchange(archive);
  std::uint32_t sum = checksum(bytes);
  archive.raw(&sum, sizeof sum);
  if (!archive.ok()) return failure(archive.problem());
  return std::vector<std::byte>(bytes.begin(), bytes.end());
}

template <class Exchange>
Result<> load(Tag tag, World& world, std::span<const std::byte> state,
              std::span<const Bundle> bundles, Exchange exchange) {
  std::uint32_t sum = 0;
  if (state.size() < tag.size() + sizeof sum ||
      std::memcmp(state.data(), tag.data(), tag.size()) != 0)
    return failure(tag == world_tag ? "is not that of a world" : "is not that of a character");
  std::memcpy(&sum, state.last(sizeof sum).data(), sizeof sum);
  state = state.first(state.size() - sizeof sum);
  if (sum != checksum(state)) return failure("is cut off or damaged");
  for (const bool applies : {false, true}) {
    Archive archive(state.subspan(tag.size()), world, bundles, applies);
    std::uint32_t version = 0;
    archive(version);
    if (version > saved_state_version) {
      return failure("has version " + std::to_string(version) + ", and this animkiln reads up to " +
                     std::to_string(saved_state_version) + "; use a newer one");
    }
    exchange(archive);
    archive.require(archive.at_end());
    if (!archive.ok()) return failure(archive.problem());
  }
  return {};
}

detail::CharacterSlot find_character(const World& world, Entity entity) {
  const auto* system = detail::find_system<detail::CharacterSystem>(world);
  return system != nullptr ? system->find(entity) : detail::CharacterSlot{};
}

Error no_character(Entity entity) {
  return {"saved state needs a character, and " + detail::describe(entity) + " has no model"};
}

/// The free list must hold each dead entity once.
bool is_valid_registry(std::span<const std::uint32_t> generations, Vector<std::uint32_t> free) {
  detail::sort(free);
  Vector<std::uint32_t> dead;
  for (std::uint32_t index = 0; index < generations.size(); ++index) {
    if (generations[index] % 2 == 0) dead.push_back(index);
  }
  return free == dead;
}

void empty_world(World& world) {
  std::vector<std::byte> nothing;
  World().save(nothing);
  world.restore(nothing);
  // A restore leaves cosmetic effects alone.
  if (auto* particles = detail::find_system<detail::ParticleSystem>(world)) particles->clear();
  if (auto* trails = detail::find_system<detail::TrailSystem>(world)) trails->clear();
}

void exchange_world(Archive& archive, World& world) {
  detail::WorldCore& core = detail::WorldCore::of(world);
  const auto copy = [](auto span) { return Vector<std::uint32_t>(span.begin(), span.end()); };
  Vector<std::uint32_t> generations = copy(RegistryAccess::generations(world));
  Vector<std::uint32_t> free = copy(RegistryAccess::free_list(world));
  Vector<Entity> doomed;
  if (archive.saves() && !RegistryAccess::list_doomed(world, doomed))
    archive.fail("cannot hold a deferred command: call flush first");
  double time = core.time;
  std::uint64_t updates = core.updates;
  archive(time, updates);
  archive.list(generations, [&](std::uint32_t& generation) { archive(generation); });
  archive.list(free, [&](std::uint32_t& index) { archive(index); });
  archive.list(doomed, [&](Entity& entity) { archive(entity); });
  archive.require(time >= 0 && is_valid_registry(generations, free));
  if (archive.loads()) {
    empty_world(world);
    core.time = time;
    core.updates = updates;
    core.assets.set_time(time);
    RegistryAccess::assign(world, generations, free);
    for (const Entity entity : doomed) world.defer_destroy(entity);
  }
  archive.generations = generations;
  detail::exchange_systems(archive, world);
}

}  // namespace

// Saving changes nothing, but shares its code with loading.
Result<std::vector<std::byte>> save_character(const World& world, Entity entity) {
  const detail::CharacterSlot slot = find_character(world, entity);
  if (!slot) return no_character(entity);
  return save(character_tag, [&](Archive& archive) {
    exchange_character(archive, const_cast<World&>(world), entity, slot.crowd->model_id,
                       CharacterScope::playback);
  });
}

Result<> load_character(World& world, Entity entity, std::span<const std::byte> state,
                        std::span<const Bundle> bundles) {
  const detail::CharacterSlot slot = find_character(world, entity);
  if (!slot) return no_character(entity);
  return load(character_tag, world, state, bundles, [&](Archive& archive) {
    if (archive.loads()) detail::remove_passes(world, entity);
    exchange_character(archive, world, entity, slot.crowd->model_id, CharacterScope::playback);
  });
}

Result<std::vector<std::byte>> save_world(const World& world) {
  return save(world_tag,
              [&](Archive& archive) { exchange_world(archive, const_cast<World&>(world)); });
}

Result<> load_world(World& world, std::span<const std::byte> state,
                    std::span<const Bundle> bundles) {
  return load(world_tag, world, state, bundles,
              [&](Archive& archive) { exchange_world(archive, world); });
}

}  // namespace animkiln
