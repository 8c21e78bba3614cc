#include "runtime/src/systems/character/crowds.h"

#include <algorithm>
#include <utility>

namespace animkiln::detail {
namespace {

void fit(Chunk& chunk, const Crowd& crowd) {
  chunk.matrices.resize(Chunk::size * crowd.rest_matrices.size());
  chunk.morphs.resize(Chunk::size * crowd.rest_morphs.size());
}

void copy_pose(std::span<const Matrix> matrices, std::span<const float> morphs,
               const CharacterSlot& to) {
  std::copy(matrices.begin(), matrices.end(), to.matrices().begin());
  std::copy(morphs.begin(), morphs.end(), to.morphs().begin());
}

void put_at_rest(const CharacterSlot& slot) {
  copy_pose(slot.crowd->rest_matrices, slot.crowd->rest_morphs, slot);
  slot.character().at_rest = true;
}

}  // namespace

std::span<Matrix> Chunk::skinning_of(std::size_t lane, std::size_t bones) {
  Vector<Matrix>* all = skinning_.load();
  if (all == nullptr) {
    Owned<Vector<Matrix>> fresh = make_owned<Vector<Matrix>>(size * bones);
    if (skinning_.compare_exchange_strong(all, fresh.get())) all = fresh.release();
  }
  return share(*all, lane);
}

void Chunk::drop_skinning() {
  if (Vector<Matrix>* all = skinning_.exchange(nullptr))
    HookDeleter{sizeof(Vector<Matrix>), alignof(Vector<Matrix>)}(all);
}

CharacterSlot Crowds::add(Entity entity, AssetId model_id, const Model* model) {
  const auto id = static_cast<std::size_t>(model_id);
  if (id >= by_model_.size()) by_model_.resize(id + 1, nowhere);
  std::uint32_t& index = by_model_[id];
  if (index == nowhere) {
    index = static_cast<std::uint32_t>(crowds_.size());
    crowds_.push_back({model_id});
    set_model(index, model);
  }
  Crowd& crowd = crowds_[index];
  const std::size_t row = crowd.size++;
  if (row / Chunk::size == crowd.chunks.size()) {
    if (free_chunks_.empty()) {
      crowd.chunks.push_back(static_cast<std::uint32_t>(chunks_.size()));
      chunks_.emplace_back();
    } else {
      crowd.chunks.push_back(free_chunks_.back());
      free_chunks_.pop_back();
    }
    Chunk& chunk = *(chunks_[crowd.chunks.back()] = make_owned<Chunk>());
    chunk.crowd = index;
    fit(chunk, crowd);
  }
  if (entity.index >= slots_.size()) slots_.resize(entity.index + 1, nowhere);
  slots_[entity.index] =
      static_cast<std::uint32_t>(crowd.chunks[row / Chunk::size] * Chunk::size + row % Chunk::size);

  const CharacterSlot added = slot(crowd, row);
  static_cast<CharacterState&>(added.character()) = CharacterState{entity.index};
  added.character().records.clear();
  put_at_rest(added);
  return added;
}

void Crowds::remove(Entity entity) {
  const CharacterSlot gap = find(entity);
  if (!gap) return;
  Crowd& crowd = crowds_[gap.chunk->crowd];
  const CharacterSlot last = slot(crowd, --crowd.size);
  if (last.character().entity_index != entity.index) {
    slots_[last.character().entity_index] = slots_[entity.index];
    std::swap(gap.character(), last.character());
    copy_pose(last.matrices(), last.morphs(), gap);
  }
  slots_[entity.index] = nowhere;
}

void Crowds::clear() {
  for (Crowd& crowd : crowds_) crowd.size = 0;
  slots_.clear();
}

void Crowds::erase(std::size_t index) {
  for (const std::uint32_t chunk : crowds_[index].chunks) {
    chunks_[chunk].reset();
    free_chunks_.push_back(chunk);
  }
  by_model_[static_cast<std::size_t>(crowds_[index].model_id)] = nowhere;
  crowds_.erase(crowds_.begin() + static_cast<std::ptrdiff_t>(index));
  for (; index < crowds_.size(); ++index) {
    --by_model_[static_cast<std::size_t>(crowds_[index].model_id)];
    for (const std::uint32_t chunk : crowds_[index].chunks) --chunks_[chunk]->crowd;
  }
}

CharacterSlot Crowds::find(Entity entity) const {
  const std::uint32_t place = entity.index < slots_.size() ? slots_[entity.index] : nowhere;
  if (place == nowhere || !registry_.alive(entity)) return {};
  Chunk& chunk = *chunks_[place / Chunk::size];
  return {&crowds_[chunk.crowd], &chunk, place % Chunk::size};
}

void Crowds::set_model(std::size_t index, const Model* model) {
  Crowd& crowd = crowds_[index];
  const bool same_shape = model != nullptr && crowd.model != nullptr &&
                          model->skeleton_hash() == crowd.skeleton_hash &&
                          model->joint_count() == crowd.rest_matrices.size() &&
                          model->morph_count() == crowd.rest_morphs.size();
  crowd.model = model;
  crowd.skeleton_hash = model != nullptr ? model->skeleton_hash() : 0;
  crowd.rest_matrices.clear();
  crowd.rest_morphs.clear();
  crowd.first_bones.assign(1, 0);
  for (const std::uint32_t chunk : crowd.chunks) chunks_[chunk]->drop_skinning();
  if (model != nullptr) {
    for (std::size_t skin = 0; skin < model->skin_count(); ++skin) {
      const auto bones = static_cast<std::uint32_t>(model->skin(skin).joints.size());
      crowd.first_bones.push_back(crowd.first_bones.back() + bones);
    }
    Vector<float> values(LocalPose::size_for(*model));
    const LocalPose pose(*model, values);
    rest_pose(*model, pose);
    crowd.rest_matrices.resize(model->joint_count());
    model_matrices(*model, pose, crowd.rest_matrices);
    crowd.rest_morphs.assign(pose.morphs().begin(), pose.morphs().end());
  }
  if (same_shape) return;
  for (const std::uint32_t chunk : crowd.chunks) fit(*chunks_[chunk], crowd);
  for (std::size_t row = 0; row < crowd.size; ++row) put_at_rest(slot(crowd, row));
}

}  // namespace animkiln::detail
