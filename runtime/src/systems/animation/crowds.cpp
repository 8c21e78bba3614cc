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
  std::uint32_t index = 0;
  while (index < crowds_.size() && crowds_[index].model_id != model_id) ++index;
  if (index == crowds_.size()) {
    crowds_.push_back({model_id});
    set_model(index, model);
  }
  Crowd& crowd = crowds_[index];
  const std::size_t row = crowd.size++;
  if (row / Slab::size == crowd.slabs.size()) {
    crowd.slabs.push_back(static_cast<std::uint32_t>(slabs_.size()));
    slabs_.push_back(std::make_unique<Slab>());
    slabs_.back()->crowd = index;
    fit(*slabs_.back(), crowd);
  }
  if (entity.index >= places_.size()) places_.resize(entity.index + 1, nowhere);
  places_[entity.index] =
      static_cast<std::uint32_t>(crowd.slabs[row / Slab::size] * Slab::size + row % Slab::size);

  const Seat added = seat(crowd, row);
  static_cast<CharacterState&>(added.character()) = {entity};
  added.character().cells.clear();
  put_at_rest(added);
  return added;
}

void Crowds::remove(Entity entity) {
  const Seat gap = find(entity);
  if (!gap) return;
  Crowd& crowd = crowds_[gap.slab->crowd];
  const Seat last = seat(crowd, --crowd.size);
  if (last.character().entity != entity) {
    places_[last.character().entity.index] = places_[entity.index];
    std::swap(gap.character(), last.character());
    copy_pose(last.matrices(), last.morphs(), gap);
  }
  places_[entity.index] = nowhere;
}

void Crowds::clear() {
  for (Crowd& crowd : crowds_) crowd.size = 0;
  places_.clear();
}

Seat Crowds::find(Entity entity) const {
  const std::uint32_t place = entity.index < places_.size() ? places_[entity.index] : nowhere;
  if (place == nowhere) return {};
  Slab& slab = *slabs_[place / Slab::size];
  const Seat found{&crowds_[slab.crowd], &slab, place % Slab::size};
  return found.character().entity == entity ? found : Seat{};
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
