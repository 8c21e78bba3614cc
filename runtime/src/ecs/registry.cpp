#include <animkiln/registry.h>

#include <algorithm>
#include <bit>

#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/host/misuse.h"

namespace animkiln {
namespace {

using CommandFunction = void (*)(Registry&, Entity);

void destroy_command(Registry& registry, Entity entity) { registry.destroy(entity); }

/// Stands for a function in a snapshot. Unlike an address, it is the same in each run of a program.
std::uint64_t key_of(CommandFunction function) {
  return reinterpret_cast<std::uintptr_t>(function) -
         reinterpret_cast<std::uintptr_t>(&destroy_command);
}

struct SavedCommand {
  Entity entity;
  std::uint64_t key = 0;
};

/// Null if it is none of them.
CommandFunction find_command(std::span<const CommandFunction> known, std::uint64_t key) {
  for (const CommandFunction function : known) {
    if (key_of(function) == key) return function;
  }
  return nullptr;
}

}  // namespace

namespace detail {

void Rows::append_row(Entity entity) {
  if (entity.index >= rows_.size()) rows_.resize(entity.index + 1, none);
  rows_[entity.index] = static_cast<std::uint32_t>(entities_.size());
  entities_.push_back(entity);
}

void Rows::remove_row(std::uint32_t row) {
  const Entity removed = entities_[row];
  entities_[row] = entities_.back();
  rows_[entities_[row].index] = row;
  rows_[removed.index] = none;
  entities_.pop_back();
}

void Rows::assign_rows(std::span<const Entity> entities) {
  for (const Entity entity : entities_) rows_[entity.index] = none;
  entities_.clear();
  for (const Entity entity : entities) append_row(entity);
}

void SnapshotWriter::append_bytes(std::span<const std::byte> bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void RegistryAccess::assign(Registry& registry, std::span<const std::uint32_t> generations,
                            std::span<const std::uint32_t> free) {
  registry.generations_.assign(generations.begin(), generations.end());
  registry.free_.assign(free.begin(), free.end());
  registry.free_.reserve(registry.generations_.capacity());
}

bool RegistryAccess::list_doomed(const Registry& registry, Vector<Entity>& doomed) {
  for (const auto& command : std::span(registry.commands_).subspan(registry.next_command_)) {
    if (command.run != destroy_command) return false;
    doomed.push_back(command.entity);
  }
  return true;
}

void RegistryAccess::save(const Registry& registry, SnapshotWriter& out) {
  const auto pending = std::span(registry.commands_).subspan(registry.next_command_);
  out.write(pending.size());
  for (const Registry::Command& command : pending)
    out.write(SavedCommand{command.entity, key_of(command.run)});
  out.write(registry.generations_);
  out.write(registry.free_);
}

bool RegistryAccess::can_restore(const Registry& registry, const SnapshotReader& in) {
  SnapshotReader ahead(in.rest());
  std::size_t count = 0;
  for (ahead.read(count); count > 0; --count) {
    SavedCommand saved;
    ahead.read(saved);
    if (find_command(registry.known_commands_, saved.key) == nullptr) return false;
  }
  return true;
}

void RegistryAccess::restore(Registry& registry, SnapshotReader& in) {
  registry.commands_.clear();
  registry.next_command_ = 0;
  std::size_t count = 0;
  for (in.read(count); count > 0; --count) {
    SavedCommand saved;
    in.read(saved);
    registry.commands_.push_back({saved.entity, find_command(registry.known_commands_, saved.key)});
  }
  in.read(registry.generations_);
  in.read(registry.free_);
  for (const Registry::PoolEntry& pool : registry.pools_) {
    for (std::size_t row = pool.rows->size(); row-- > 0;) {
      const Entity entity = pool.rows->entities()[row];
      if (!registry.alive(entity)) pool.remove(*pool.rows, entity);
    }
  }
}

}  // namespace detail

namespace {

std::size_t hash_of(const detail::TypeId& type) {
  return static_cast<std::size_t>(type.hash >> 24);
}

}  // namespace

Registry::Registry() : pools_by_type_(1), known_commands_{destroy_command} {}

Registry::~Registry() {
  for (const PoolEntry& pool : pools_) pool.destroy(pool.rows);
}

Entity Registry::create() {
  if (free_.empty()) {
    generations_.push_back(1);
    // So that destroying never allocates.
    free_.reserve(generations_.capacity());
    return {static_cast<std::uint32_t>(generations_.size() - 1), 1};
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  return {index, ++generations_[index]};
}

void Registry::destroy(Entity entity) {
  if (!entity || !detail::expect_alive(*this, entity, "destroy")) return;
  if (before_destroy_ != nullptr) before_destroy_(*this, entity);
  if (!alive(entity)) return;
  for (const PoolEntry& pool : pools_) pool.remove(*pool.rows, entity);
  ++generations_[entity.index];
  free_.push_back(entity.index);
}

void Registry::defer(Entity entity, void (*command)(Registry&, Entity)) {
  if (std::find(known_commands_.begin(), known_commands_.end(), command) == known_commands_.end()) {
    known_commands_.push_back(command);
  }
  commands_.push_back({entity, command});
}

void Registry::defer_destroy(Entity entity) { defer(entity, destroy_command); }

void Registry::flush() {
  // A command may queue more, or flush.
  while (next_command_ < commands_.size()) {
    const Command command = commands_[next_command_++];
    if (alive(command.entity)) command.run(*this, command.entity);
  }
  commands_.clear();
  next_command_ = 0;
}

detail::Rows* Registry::find_pool(const detail::TypeId& type) const {
  for (std::size_t slot = hash_of(type);; ++slot) {
    const PoolEntry& pool = pools_by_type_[slot & (pools_by_type_.size() - 1)];
    if (pool.type == nullptr || is_same_type(*pool.type, type)) return pool.rows;
  }
}

void Registry::add_pool(const PoolEntry& entry) {
  pools_.push_back(entry);
  pools_by_type_.assign(std::bit_ceil(4 * pools_.size()), {});
  const std::size_t mask = pools_by_type_.size() - 1;
  for (const PoolEntry& pool : pools_) {
    std::size_t slot = hash_of(*pool.type);
    while (pools_by_type_[slot & mask].type != nullptr) ++slot;
    pools_by_type_[slot & mask] = pool;
  }
}

}  // namespace animkiln
