#include <animkiln/flipbook.h>

#include "runtime/src/saved/sections.h"
#include "runtime/src/systems/character/character_system.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/players/flipbook_system.h"
#include "runtime/src/systems/players/property_clip_system.h"
#include "runtime/src/systems/scenes/scene_system.h"
#include "runtime/src/systems/sequences/sequence_system.h"
#include "runtime/src/systems/trails/trail_system.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln::detail {
namespace {

struct Section {
  SystemId system;
  void (*exchange)(Archive& archive, World& world);
};

template <class S>
constexpr Section section_of() {
  return {S::id, [](Archive& archive, World& world) { use_system<S>(world).exchange(archive); }};
}

/// By their bits in saved state.
constexpr Section sections[] = {
    {HierarchySystem::id, exchange_transforms},
    {CharacterSystem::id, exchange_characters},
    section_of<TweenSystem>(),
    section_of<FollowerSystem>(),
    section_of<PropertyClipSystem>(),
    {FlipbookSystem::id,
     [](Archive& archive, World& world) {
       use_system<FlipbookSystem>(world).exchange_players(archive, Flipbook::asset_kind,
                                                          open_view<Flipbook>);
     }},
    section_of<SequenceSystem>(),
    section_of<SceneSystem>(),
    section_of<ParticleSystem>(),
    section_of<TrailSystem>(),
};

}  // namespace

void exchange_systems(Archive& archive, World& world) {
  const WorldCore& core = WorldCore::of(world);
  std::uint64_t present = 0;
  for (std::size_t i = 0; i < std::size(sections); ++i) {
    if (core.find(sections[i].system) != nullptr) present |= std::uint64_t{1} << i;
  }
  archive(present);
  archive.require(present >> std::size(sections) == 0);
  for (std::size_t i = 0; archive.ok() && i < std::size(sections); ++i) {
    if ((present >> i & 1U) != 0) sections[i].exchange(archive, world);
  }
  if (archive.loads()) core.for_each_system([](System& system) { system.rebind(); });
}

}  // namespace animkiln::detail
