#include <algorithm>
#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/clocks.h"
#include "runtime/src/systems/character/character_system.h"
#include "runtime/src/systems/character/passes/inertia.h"
#include "runtime/src/systems/character/passes/matching.h"
#include "runtime/src/systems/character/passes/springs.h"

// Rollback, reload and release. A snapshot holds the poses too: IK and pose intervals make them
// part of the state, and attachments read them before the next update has posed anything.
namespace animkiln::detail {
namespace {

struct CrowdHeader {
  std::uint64_t skeleton_hash = 0;
  AssetId model = AssetId::none;
  std::uint32_t size = 0;  ///< 0 ends the list.
};

static_assert(sizeof(CharacterState) == 32 && sizeof(NodeRecords::Header) == 12, "no padding");

}  // namespace

void CharacterSystem::save(SnapshotWriter& out) const {
  out.write(binder_.epoch());
  out.write(animators_.entities());
  for (const Crowd& crowd : crowds_.all()) {
    if (crowd.size == 0) continue;
    out.write(
        CrowdHeader{crowd.skeleton_hash, crowd.model_id, static_cast<std::uint32_t>(crowd.size)});
    for (std::size_t row = 0; row < crowd.size; ++row) {
      const CharacterSlot slot = crowds_.slot(crowd, row);
      const Character& character = slot.character();
      out.write(static_cast<const CharacterState&>(character));
      out.write(character.records.header());
      out.write(character.records.used());
      if (character.at_rest) continue;
      out.write(std::span<const Matrix>(slot.matrices()));
      out.write(std::span<const float>(slot.morphs()));
    }
  }
  out.write(CrowdHeader{});
}

void CharacterSystem::restore(SnapshotReader& in) {
  std::size_t epoch = 0;

  in.read(epoch);
  in.read(read_.entities);
  Vector<Animator>& handles = PoolAccess::assign(animators_, read_.entities);
  handles.clear();
  for (const Entity entity : read_.entities) handles.push_back({this, entity});

  voices_.clear();
  crowds_.clear();
  CrowdHeader header;
  for (in.read(header); header.size > 0; in.read(header)) {
    const Model* model = WorldCore::of(world_).assets.get<Model>(header.model);
    for (std::size_t row = 0; row < header.size; ++row) {
      CharacterState state;
      in.read(state);
      const CharacterSlot slot =
          crowds_.add(RegistryAccess::entity_at(world_, state.entity_index), header.model, model);
      static_cast<CharacterState&>(slot.character()) = state;
      restore_character(in, slot, header.skeleton_hash);
    }
  }
  if (epoch < binder_.epoch()) repair_all(epoch);
}

void CharacterSystem::restore_character(SnapshotReader& in, const CharacterSlot& slot,
                                        std::uint64_t skeleton_hash) {
  Character& character = slot.character();
  NodeRecords::Header header{};
  in.read(header);
  in.read(read_.records);
  character.records.assign(header, read_.records);
  if (character.at_rest) return;
  in.read(read_.matrices);
  in.read(read_.morphs);
  character.at_rest = skeleton_hash != slot.crowd->skeleton_hash ||
                      read_.matrices.size() != slot.matrices().size() ||
                      read_.morphs.size() != slot.morphs().size();
  if (character.at_rest) return;
  std::copy(read_.matrices.begin(), read_.matrices.end(), slot.matrices().begin());
  std::copy(read_.morphs.begin(), read_.morphs.end(), slot.morphs().begin());
}

void CharacterSystem::on_reload() {
  const std::size_t epoch = binder_.epoch();
  binder_.rebind();
  for (std::size_t crowd = 0; crowd < crowds_.all().size(); ++crowd) {
    crowds_.set_model(crowd,
                      WorldCore::of(world_).assets.get<Model>(crowds_.all()[crowd].model_id));
  }
  repair_all(epoch);
  // A controller may have gained inertial transitions or a matcher, and a model springs.
  for (const Entity entity : entities()) {
    const CharacterSlot slot = find(entity);
    if (!slot) continue;
    allow_inertia_if_needed(world_, slot);
    allow_matching_if_needed(world_, slot);
    add_springs_if_needed(world_, entity, *slot.crowd->model);
  }
}

void CharacterSystem::mark_assets(AssetMarker& marker) const {
  for (const Crowd& crowd : crowds_.all()) {
    if (crowd.size > 0) marker.mark(crowd.model_id);
  }
  // Clips mostly lie beside their model, and then no character need be visited.
  if (!binder_.has_sought_asset(marker)) return;
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; row < crowd.size; ++row) {
      for (const NodeRecord& record : crowds_.slot(crowd, row).character().records.used())
        marker.mark(binder_.asset_of(record));
    }
  }
}

void CharacterSystem::on_release(std::span<const AssetId> ids) {
  binder_.release(ids);
  for (std::size_t crowd = crowds_.all().size(); crowd-- > 0;) {
    if (WorldCore::of(world_).assets.is_free(crowds_.all()[crowd].model_id)) crowds_.erase(crowd);
  }
}

void CharacterSystem::repair_all(std::size_t since_epoch) {
  BlendMixer mixer;
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; row < crowd.size; ++row) {
      Character& character = crowds_.slot(crowd, row).character();
      character.overdue = true;
      if (crowd.model == nullptr) {
        character.records.clear();
      } else if (!repair({character.records, binder_.library(), mixer},
                         {*crowd.model, binder_.durations(since_epoch)})) {
        character.lost_clips = true;
      }
    }
  }
}

}  // namespace animkiln::detail
