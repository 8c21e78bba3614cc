#include <algorithm>
#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/nodes.h"
#include "runtime/src/systems/animation/system.h"

// Rollback, reload and release. A snapshot holds the poses too: IK and pose intervals make them
// part of the state, and attachments read them before the next update has posed anything.
namespace animkiln::detail {
namespace {

struct CrowdHeader {
  std::uint64_t skeleton_hash = 0;
  AssetId model = AssetId::none;
  std::uint32_t size = 0;  ///< 0 ends the list.
};

static_assert(sizeof(CharacterState) == 32 && sizeof(Cells::Header) == 12, "no padding");

}  // namespace

void AnimationSystem::save(SnapshotWriter& out) const {
  out.write(updates_);
  out.write(binder_.epoch());
  out.write(animators_.entities());
  for (const Crowd& crowd : crowds_.all()) {
    if (crowd.size == 0) continue;
    out.write(
        CrowdHeader{crowd.skeleton_hash, crowd.model_id, static_cast<std::uint32_t>(crowd.size)});
    for (std::size_t row = 0; row < crowd.size; ++row) {
      const Seat seat = crowds_.seat(crowd, row);
      const Character& character = seat.character();
      out.write(static_cast<const CharacterState&>(character));
      out.write(character.cells.header());
      out.write(character.cells.used());
      if (character.at_rest) continue;
      out.write(std::span<const Matrix>(seat.matrices()));
      out.write(std::span<const float>(seat.morphs()));
    }
  }
  out.write(CrowdHeader{});
}

void AnimationSystem::restore(SnapshotReader& in) {
  std::size_t epoch = 0;
  in.read(updates_);
  in.read(epoch);
  in.read(read_.entities);
  std::vector<Animator>& handles = PoolAccess::assign(animators_, read_.entities);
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
      const Seat seat =
          crowds_.add(RegistryAccess::entity_at(world_, state.entity_index), header.model, model);
      static_cast<CharacterState&>(seat.character()) = state;
      restore_character(in, seat, header.skeleton_hash);
    }
  }
  if (epoch < binder_.epoch()) repair_all(epoch);
  just_restored_ = true;
}

void AnimationSystem::restore_character(SnapshotReader& in, const Seat& seat,
                                        std::uint64_t skeleton_hash) {
  Character& character = seat.character();
  Cells::Header header{};
  in.read(header);
  in.read(read_.cells);
  character.cells.assign(header, read_.cells);
  if (character.at_rest) return;
  in.read(read_.matrices);
  in.read(read_.morphs);
  character.at_rest = skeleton_hash != seat.crowd->skeleton_hash ||
                      read_.matrices.size() != seat.matrices().size() ||
                      read_.morphs.size() != seat.morphs().size();
  if (character.at_rest) return;
  std::copy(read_.matrices.begin(), read_.matrices.end(), seat.matrices().begin());
  std::copy(read_.morphs.begin(), read_.morphs.end(), seat.morphs().begin());
}

void AnimationSystem::on_reload() {
  // A restore has seen to any reload that its snapshot missed.
  if (std::exchange(just_restored_, false)) return;
  const std::size_t epoch = binder_.epoch();
  binder_.rebind();
  for (std::size_t crowd = 0; crowd < crowds_.all().size(); ++crowd) {
    crowds_.set_model(crowd,
                      WorldCore::of(world_).assets.get<Model>(crowds_.all()[crowd].model_id));
  }
  repair_all(epoch);
}

void AnimationSystem::mark_assets(AssetMarker& marker) const {
  for (const Crowd& crowd : crowds_.all()) {
    if (crowd.size > 0) marker.mark(crowd.model_id);
  }
  // Clips mostly lie beside their model, and then no character need be visited.
  if (!binder_.has_sought_asset(marker)) return;
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; row < crowd.size; ++row) {
      for (const Cell& cell : crowds_.seat(crowd, row).character().cells.used())
        marker.mark(binder_.asset_of(cell));
    }
  }
}

void AnimationSystem::on_release(std::span<const AssetId> ids) {
  binder_.release(ids);
  for (std::size_t crowd = crowds_.all().size(); crowd-- > 0;) {
    if (WorldCore::of(world_).assets.is_free(crowds_.all()[crowd].model_id)) crowds_.erase(crowd);
  }
}

void AnimationSystem::repair_all(std::size_t since_epoch) {
  BlendMixer mixer;
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; row < crowd.size; ++row) {
      Character& character = crowds_.seat(crowd, row).character();
      character.overdue = true;
      if (crowd.model == nullptr) {
        character.cells.clear();
      } else if (!repair({character.cells, binder_.library(), mixer}, *crowd.model,
                         binder_.durations(since_epoch))) {
        character.stranded = true;
      }
    }
  }
}

}  // namespace animkiln::detail
