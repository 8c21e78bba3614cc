#include <animkiln/character.h>

#include "runtime/src/saved/graph_state.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/saved/sections.h"
#include "runtime/src/systems/character/passes/inertia.h"
#include "runtime/src/systems/character/passes/matching.h"

namespace animkiln::detail {
namespace {

/// By their bits in saved state.
constexpr const PassCodec* pass_codecs[] = {&inertia_codec, &goals_codec,    &planting_codec,
                                            &morphs_codec,  &drives_codec,   &game_passes_codec,
                                            &lod_codec,     &matching_codec, &warping_codec,
                                            &ragdoll_codec, &springs_codec};

void exchange_passes(Archive& archive, World& world, Entity entity, CharacterScope scope) {
  std::uint64_t present = 0;
  for (std::size_t i = 0; archive.saves() && i < std::size(pass_codecs); ++i) {
    const bool wanted = pass_codecs[i] != &lod_codec || scope == CharacterScope::whole;
    if (wanted && pass_codecs[i]->has(world, entity)) present |= std::uint64_t{1} << i;
  }
  archive(present);
  archive.require(present >> std::size(pass_codecs) == 0);
  for (std::size_t i = 0; archive.ok() && i < std::size(pass_codecs); ++i) {
    if ((present >> i & 1U) != 0) pass_codecs[i]->exchange(archive, world, entity);
  }
}

/// A pose of another skeleton is dropped.
void exchange_pose(Archive& archive, const CharacterSlot& slot, CharacterState& state) {
  archive(state.pose_interval, state.motion.x, state.motion.y, state.motion.z, state.motion.yaw);
  state.overdue = archive.flag(state.overdue);
  state.at_rest = archive.flag(state.at_rest);
  if (state.at_rest) return;
  std::uint64_t skeleton_hash = slot ? slot.crowd->skeleton_hash : 0;
  Vector<Matrix> matrices;
  Vector<float> morphs;
  if (archive.saves()) {
    matrices.assign(slot.matrices().begin(), slot.matrices().end());
    morphs.assign(slot.morphs().begin(), slot.morphs().end());
  }
  archive(skeleton_hash);
  archive.list(matrices, [&](Matrix& matrix) { archive.unchecked(matrix); });
  archive.list(morphs, [&](float& weight) { archive.unchecked(weight); });
  if (!slot || !archive.loads()) return;
  state.at_rest = skeleton_hash != slot.crowd->skeleton_hash ||
                  matrices.size() != slot.matrices().size() ||
                  morphs.size() != slot.morphs().size();
  if (state.at_rest) return;
  std::ranges::copy(matrices, slot.matrices().begin());
  std::ranges::copy(morphs, slot.morphs().begin());
}

}  // namespace

void remove_passes(World& world, Entity entity) {
  for (const PassCodec* codec : pass_codecs) {
    if (codec != &lod_codec) codec->remove(world, entity);
  }
  find_system<CharacterSystem>(world)->refresh_passes(entity);
}

void exchange_character(Archive& archive, World& world, Entity entity, AssetId model,
                        CharacterScope scope) {
  auto& system = use_system<CharacterSystem>(world);
  const CharacterSlot slot =
      archive.saves() || archive.loads() ? system.find(entity) : CharacterSlot{};
  CharacterState state = slot ? slot.character() : CharacterState{};
  NodeRecords read;
  const bool shows =
      exchange_graph(archive, world, model, archive.saves() ? slot.character().records : read,
                     scope == CharacterScope::whole);
  const bool reports = archive.flag(state.root_motion_mode == RootMotionMode::report);
  state.root_motion_mode = reports ? RootMotionMode::report : RootMotionMode::apply;
  state.lost_clips = archive.flag(state.lost_clips) || !shows;
  const auto remainder = std::bit_cast<std::uint64_t>(state.remainder);
  if (archive.flag(remainder != 0)) {
    archive.raw(&state.remainder, sizeof state.remainder);
  } else {
    state.remainder = {};
  }
  if (!archive.saves()) state.overdue = true;
  if (scope == CharacterScope::whole) {
    const std::uint16_t interval = state.pose_interval;
    exchange_pose(archive, slot, state);
    if (!archive.pairs.empty()) state.pose_interval = interval;
  }

  if (slot && archive.loads()) {
    static_cast<CharacterState&>(slot.character()) = state;
    slot.character().records = std::move(read);
    allow_inertia_if_needed(world, slot);
    allow_matching_if_needed(world, slot);
  }
  if (scope != CharacterScope::graph)
    exchange_passes(archive, world, slot ? entity : Entity{}, scope);
}

void exchange_characters(Archive& archive, World& world) {
  auto& system = use_system<CharacterSystem>(world);
  AssetTable& assets = WorldCore::of(world).assets;
  // In the order of the crowds, which is that of their events.
  Vector<Entity> entities;
  for (const Crowd& crowd : system.crowds().all()) {
    for (std::size_t row = 0; archive.saves() && crowd.model != nullptr && row < crowd.size; ++row)
      entities.push_back(system.crowds().entity_of(system.crowds().slot(crowd, row).character()));
  }
  archive.list(entities, [&](Entity& entity) {
    entity = archive.owner(entity);
    AssetId model = archive.saves() ? system.find(entity).crowd->model_id : AssetId::none;
    const bool has_model = archive.asset<Model>(assets, model);
    if (has_model && archive.loads_onto(entity) && !world.has<Animator>(entity))
      system.add(entity, *assets.get<Model>(model));
    const CharacterSlot slot = system.find(entity);
    const bool fits = slot && slot.crowd->model_id == model;
    // Its size comes first, so that one whose model has gone can be passed over.
    archive.sized(has_model, [&] {
      exchange_character(archive, world, fits ? entity : Entity{}, model, CharacterScope::whole);
    });
  });
}

}  // namespace animkiln::detail
