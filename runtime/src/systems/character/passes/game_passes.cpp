#include "runtime/src/systems/character/passes/game_passes.h"

#include <animkiln/character.h>

#include <cstring>
#include <utility>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/saved/pass_codec.h"

namespace animkiln {
namespace detail {
namespace {

/// Comes before a pass's entities, statuses and states in a snapshot.
struct SavedPass {
  Name name;
  std::uint64_t state_size = 0;  ///< 0 ends the list.
};

GamePass* find_game_pass(const World& world, const TypeId& type) {
  const auto* passes = find_system<GamePasses>(world);
  return passes != nullptr ? passes->find(type) : nullptr;
}

void exchange_game_passes(Archive& archive, World& world, Entity entity) {
  const auto* passes = find_system<GamePasses>(world);
  const auto all = passes != nullptr ? passes->all() : std::span<const Owned<GamePass>>();
  Vector<GamePass*> own;
  for (const Owned<GamePass>& pass : all) {
    if (archive.saves() && pass->row_of(entity) != Rows::none) own.push_back(pass.get());
  }
  archive.list(own, [&](GamePass*& pass) {
    Name name;
    GamePass::Status status;
    Vector<std::byte> state;
    if (archive.saves()) {
      const auto* bytes = static_cast<const std::byte*>(pass->state(pass->row_of(entity)));
      name = std::string_view(pass->name);
      status = pass->status(pass->row_of(entity));
      state.assign(bytes, bytes + pass->type.size);
    }
    bool bound = status.bound != 0;
    archive(name, status.skipped, status.skeleton_hash, bound, state);
    if (archive.saves() || !archive.ok()) return;
    const auto found = std::ranges::find_if(all, [&](const Owned<GamePass>& each) {
      return Name(std::string_view(each->name)) == name && each->type.size == state.size();
    });
    if (found == all.end())
      return archive.fail("needs the pass " + describe(name) + ": register it, at the same size");
    if (!archive.loads_onto(entity)) return;
    (*found)->put(entity, state.data(), {status.skipped, status.skeleton_hash, bound ? 1U : 0U});
  });
  if (own.empty() || !archive.loads_onto(entity)) return;
  find_system<GamePasses>(world)->rebind(entity);
  find_system<CharacterSystem>(world)->refresh_passes(entity);
}

}  // namespace

constinit const PassCodec game_passes_codec{[](const World& world, Entity entity) {
                                              const auto* passes = find_system<GamePasses>(world);
                                              return passes != nullptr && passes->has_any(entity);
                                            },
                                            exchange_game_passes,
                                            [](World& world, Entity entity) {
                                              if (auto* passes = find_system<GamePasses>(world))
                                                passes->on_destroy(entity);
                                            }};

void GamePass::fit() {
  lines_.resize(((size() + 1) * type.size + sizeof(CacheLine) - 1) / sizeof(CacheLine));
  statuses_.resize(size());
}

Result<> GamePass::set(Entity entity, const Model& model, const void* initial) {
  void* spare = state(size());
  std::memmove(spare, initial, type.size);
  if (type.bind != nullptr) {
    if (Result<> bound = type.bind(spare, model); !bound) return bound;
  }
  put(entity, spare, {.skeleton_hash = model.skeleton_hash()});
  return {};
}

void GamePass::put(Entity entity, const void* bytes, const Status& status) {
  const std::size_t row = std::min<std::size_t>(row_of(entity), size());
  std::memmove(state(row), bytes, type.size);
  if (row == size()) {
    append_row(entity);
    fit();
  }
  statuses_[row] = status;
}

void GamePass::remove(Entity entity) {
  const std::uint32_t row = row_of(entity);
  if (row == none) return;
  std::memmove(state(row), state(size() - 1), type.size);
  statuses_[row] = statuses_.back();
  remove_row(row);
  fit();
}

void GamePass::clear() {
  assign_rows({});
  fit();
}

void GamePass::save(SnapshotWriter& out) const {
  out.write(SavedPass{std::string_view(name), type.size});
  out.write(entities());
  for (const Status& each : statuses_) out.write(each);
  out.append_bytes(std::as_bytes(std::span(lines_)).first(size() * type.size));
}

void GamePass::restore(SnapshotReader& in, std::span<const Entity> entities) {
  assign_rows(entities);
  fit();
  for (Status& each : statuses_) in.read(each);
  std::memcpy(state(0), in.rest().data(), size() * type.size);
  in.skip(size() * type.size);
}

Result<> GamePasses::register_type(std::string_view name, const PassType& type) {
  const auto refuse = [&](std::string_view cause) {
    return Error{
        std::string("cannot register the pass \"").append(name).append("\": ").append(cause)};
  };
  if (name.empty()) return refuse("it needs a name");
  if (find(*type.tag) != nullptr) return refuse("its type is registered already");
  for (const Owned<GamePass>& pass : passes_) {
    if (pass->name == name) return refuse("the name is taken");
  }
  passes_.push_back(make_owned<GamePass>(name, type));
  return {};
}

GamePass* GamePasses::find(const TypeId& type) const {
  for (const Owned<GamePass>& pass : passes_) {
    if (is_same_type(*pass->type.tag, type)) return pass.get();
  }
  return nullptr;
}

InlineStages GamePasses::stages_of(Entity entity) const {
  InlineStages stages;
  for (const Owned<GamePass>& pass : passes_) {
    if (pass->row_of(entity) == Rows::none) continue;
    stages.root_motion |= pass->type.stage == PassStage::root_motion;
    stages.local |= pass->type.stage == PassStage::local;
  }
  return stages;
}

void GamePasses::run(GamePass& pass, std::uint32_t row, const CharacterSlot& slot, double dt,
                     void* subject) const {
  if (row == Rows::none) return;
  GamePass::Status& status = pass.status(row);
  dt += std::exchange(status.skipped, 0.0);
  if (status.bound == 0) return;
  static constexpr Transform identity;
  const Entity entity = pass.entities()[row];
  const Transform* transform = transforms_.find(entity);
  pass.type.run(pass.state(row),
                {entity, *slot.crowd->model, transform != nullptr ? *transform : identity, dt,
                 slot.character().records},
                subject);
}

void GamePasses::edit_root_motion(Entity entity, const CharacterSlot& slot, Motion& motion,
                                  double dt) {
  for (const Owned<GamePass>& pass : passes_) {
    if (pass->type.stage != PassStage::root_motion) continue;
    RootMotion edited{{motion.x, motion.y, motion.z}, motion.yaw};
    run(*pass, pass->row_of(entity), slot, dt, &edited);
    const Motion result{edited.translation.x, edited.translation.y, edited.translation.z,
                        edited.yaw};
    if (result.is_finite()) motion = result;
  }
}

void GamePasses::edit_local_pose(Entity entity, const CharacterSlot& slot, LocalPose pose,
                                 double dt) {
  for (const Owned<GamePass>& pass : passes_) {
    LocalPose own = pose;
    if (pass->type.stage == PassStage::local) run(*pass, pass->row_of(entity), slot, dt, &own);
  }
}

void GamePasses::edit_model_poses(double dt) {
  for (const Owned<GamePass>& pass : passes_) {
    if (pass->type.stage == PassStage::root_motion) continue;
    in_parallel("animkiln: game pass task", pass->size(), [&](std::size_t begin, std::size_t end) {
      for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
        const CharacterSlot slot = fresh_pose(pass->entities()[row]);
        if (!slot) {
          pass->status(row).skipped += dt;
        } else if (pass->type.stage == PassStage::model) {
          std::span<Matrix> pose = slot.matrices();
          run(*pass, row, slot, dt, &pose);
        }
      }
    });
  }
}

void GamePasses::edit_pose_now(Entity entity, const CharacterSlot& slot) {
  for (const Owned<GamePass>& pass : passes_) {
    std::span<Matrix> pose = slot.matrices();
    if (pass->type.stage == PassStage::model) run(*pass, pass->row_of(entity), slot, 0, &pose);
  }
}

void GamePasses::on_destroy(Entity entity) {
  for (const Owned<GamePass>& pass : passes_) pass->remove(entity);
}

void GamePasses::rebind() {
  for (const Entity entity : characters_.entities()) rebind(entity);
}

void GamePasses::rebind(Entity entity) const {
  const Model* model = model_of(world_, entity);
  for (const Owned<GamePass>& pass : passes_) {
    const std::uint32_t row = pass->row_of(entity);
    if (row == Rows::none || model == nullptr || pass->type.bind == nullptr) continue;
    GamePass::Status& status = pass->status(row);
    if (std::exchange(status.skeleton_hash, model->skeleton_hash()) != model->skeleton_hash())
      status.bound = pass->type.bind(pass->state(row), *model) ? 1 : 0;
  }
}

void GamePasses::save(SnapshotWriter& out) const {
  for (const Owned<GamePass>& pass : passes_) {
    if (pass->size() > 0) pass->save(out);
  }
  out.write(SavedPass{});
}

void GamePasses::restore(SnapshotReader& in) {
  for (const Owned<GamePass>& pass : passes_) pass->clear();
  SavedPass saved;
  for (in.read(saved); saved.state_size != 0; in.read(saved)) {
    in.read(restored_);
    const auto pass = std::ranges::find_if(passes_, [&](const Owned<GamePass>& each) {
      return Name(std::string_view(each->name)) == saved.name &&
             each->type.size == saved.state_size;
    });
    if (pass != passes_.end()) {
      (*pass)->restore(in, restored_);
    } else {
      // The snapshot is another world's, and this one has not registered the pass.
      in.skip(restored_.size() * (sizeof(GamePass::Status) + saved.state_size));
    }
  }
}

Result<> register_pass(World& world, std::string_view name, const PassType& type) {
  return use_system<GamePasses>(world).register_type(name, type);
}

Result<> add_pass(World& world, Entity entity, const TypeId& type, const void* state) {
  const auto refuse = [&](std::string_view name, std::string_view cause) {
    return Error{std::string("cannot add the pass \"")
                     .append(name)
                     .append("\" to " + describe(entity) + ": ")
                     .append(cause)};
  };
  GamePass* pass = find_game_pass(world, type);
  if (pass == nullptr) return refuse(type.name, "call register_pass first");
  const Model* model = model_of(world, entity);
  if (model == nullptr) return refuse(pass->name, "it has no model");
  if (const Result<> added = pass->set(entity, *model, state); !added)
    return refuse(pass->name, added.error().message);
  find_system<CharacterSystem>(world)->refresh_passes(entity);
  return {};
}

void* find_pass(const World& world, Entity entity, const TypeId& type) {
  GamePass* pass = find_game_pass(world, type);
  const std::uint32_t row = pass != nullptr ? pass->row_of(entity) : Rows::none;
  return row != Rows::none ? pass->state(row) : nullptr;
}

void remove_pass(World& world, Entity entity, const TypeId& type) {
  GamePass* pass = find_game_pass(world, type);
  if (!expect_alive(world, entity, "remove_pass") || pass == nullptr) return;
  pass->remove(entity);
  find_system<CharacterSystem>(world)->refresh_passes(entity);
}

}  // namespace detail

float PassContext::parameter(Name name) const { return records_.parameter(name); }

}  // namespace animkiln
