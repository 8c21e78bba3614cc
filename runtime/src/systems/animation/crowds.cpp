#include "runtime/src/systems/animation/crowds.h"

#include <algorithm>
#include <utility>

namespace animkiln::detail {
namespace {

void fit(Slab& slab, const Crowd& crowd) {
  slab.matrices.resize(Slab::size * crowd.rest_matrices.size());
  slab.morphs.resize(Slab::size * crowd.rest_morphs.size());
}

void copy_pose(std::span<const Matrix> matrices, std::span<const float> morphs, const Seat& to) {
  std::copy(matrices.begin(), matrices.end(), to.matrices().begin());
  std::copy(morphs.begin(), morphs.end(), to.morphs().begin());
}

void put_at_rest(const Seat& seat) {
  copy_pose(seat.crowd->rest_matrices, seat.crowd->rest_morphs, seat);
  seat.character().at_rest = true;
}

}  // namespace

Seat Crowds::add(Entity entity, AssetId model_id, const Model* model) {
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
  if (row / Slab::size == crowd.slabs.size()) {
    if (free_slabs_.empty()) {
      crowd.slabs.push_back(static_cast<std::uint32_t>(slabs_.size()));
      slabs_.emplace_back();
    } else {
      crowd.slabs.push_back(free_slabs_.back());
      free_slabs_.pop_back();
    }
    Slab& slab = *(slabs_[crowd.slabs.back()] = std::make_unique<Slab>());
    slab.crowd = index;
    fit(slab, crowd);
  }
  if (entity.index >= places_.size()) places_.resize(entity.index + 1, nowhere);
  places_[entity.index] =
      static_cast<std::uint32_t>(crowd.slabs[row / Slab::size] * Slab::size + row % Slab::size);

  const Seat added = seat(crowd, row);
  static_cast<CharacterState&>(added.character()) = {entity.index};
  added.character().cells.clear();
  put_at_rest(added);
  return added;
}

void Crowds::remove(Entity entity) {
  const Seat gap = find(entity);
  if (!gap) return;
  Crowd& crowd = crowds_[gap.slab->crowd];
  const Seat last = seat(crowd, --crowd.size);
  if (last.character().entity_index != entity.index) {
    places_[last.character().entity_index] = places_[entity.index];
    std::swap(gap.character(), last.character());
    copy_pose(last.matrices(), last.morphs(), gap);
  }
  places_[entity.index] = nowhere;
}

void Crowds::clear() {
  for (Crowd& crowd : crowds_) crowd.size = 0;
  places_.clear();
}

void Crowds::erase(std::size_t index) {
  for (const std::uint32_t slab : crowds_[index].slabs) {
    slabs_[slab].reset();
    free_slabs_.push_back(slab);
  }
  by_model_[static_cast<std::size_t>(crowds_[index].model_id)] = nowhere;
  crowds_.erase(crowds_.begin() + static_cast<std::ptrdiff_t>(index));
  for (; index < crowds_.size(); ++index) {
    --by_model_[static_cast<std::size_t>(crowds_[index].model_id)];
    for (const std::uint32_t slab : crowds_[index].slabs) --slabs_[slab]->crowd;
  }
}

Seat Crowds::find(Entity entity) const {
  const std::uint32_t place = entity.index < places_.size() ? places_[entity.index] : nowhere;
  if (place == nowhere || !registry_.alive(entity)) return {};
  Slab& slab = *slabs_[place / Slab::size];
  return {&crowds_[slab.crowd], &slab, place % Slab::size};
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
  if (model != nullptr) {
    std::vector<float> values(LocalPose::size_for(*model));
    const LocalPose pose(*model, values);
    rest_pose(*model, pose);
    crowd.rest_matrices.resize(model->joint_count());
    model_matrices(*model, pose, crowd.rest_matrices);
    crowd.rest_morphs.assign(pose.morphs().begin(), pose.morphs().end());
  }
  if (same_shape) return;
  for (const std::uint32_t slab : crowd.slabs) fit(*slabs_[slab], crowd);
  for (std::size_t row = 0; row < crowd.size; ++row) put_at_rest(seat(crowd, row));
}

}  // namespace animkiln::detail
