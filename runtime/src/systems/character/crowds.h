#pragma once

#include <animkiln/animator.h>
#include <animkiln/model.h>
#include <animkiln/pose_batch.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/graph/node_records.h"
#include "runtime/src/graph/root_motion.h"

// Where characters live: packed by model into chunks of one SIMD batch, beside their output.
namespace animkiln::detail {

/// All that a snapshot needs of a character, apart from its records and its pose.
struct CharacterState {
  std::uint32_t entity_index = 0;  ///< See `Crowds::entity_of`.
  Motion motion;
  MotionRemainder remainder;
  std::uint16_t pose_interval = 1;
  RootMotionMode root_motion_mode : 1 = RootMotionMode::apply;
  bool has_inertia : 1 = false;
  std::uint8_t spare_flags : 6 = 0;
  bool at_rest : 1 = true;      ///< Its output is still the rest pose.
  bool overdue : 1 = true;      ///< It is to be posed without waiting for its turn.
  bool lost_clips : 1 = false;  ///< A reload took its clips, and it keeps its last pose.
  bool fresh : 1 = false;       ///< It was posed in the last update.
  bool advanced : 1 = false;    ///< `advance_early` has done this update's advancing.
  bool has_root_motion_pass : 1 = false;
  bool has_local_pass : 1 = false;
  bool has_lod : 1 = false;
};

struct Character : CharacterState {
  NodeRecords records;
};

struct Chunk {
  static constexpr std::size_t size = pose_batch_size;

  Chunk() = default;
  Chunk(const Chunk&) = delete;
  ~Chunk() { drop_skinning(); }

  std::array<Character, size> characters;
  Vector<Matrix> matrices;
  Vector<float> morphs;
  std::uint32_t crowd = 0;

  std::span<Matrix> matrices_of(std::size_t lane) { return share(matrices, lane); }
  std::span<float> morphs_of(std::size_t lane) { return share(morphs, lane); }

  /// Room for a character's skinning matrices, made at the first call. Any thread may call it.
  std::span<Matrix> skinning_of(std::size_t lane, std::size_t bones);
  void drop_skinning();

 private:
  std::atomic<Vector<Matrix>*> skinning_ = nullptr;  ///< Owned.

  template <class T>
  static std::span<T> share(Vector<T>& all, std::size_t lane) {
    return std::span(all).subspan(lane * (all.size() / size), all.size() / size);
  }
};

/// The characters of one model, without gaps.
struct Crowd {
  AssetId model_id = AssetId::none;
  const Model* model = nullptr;  ///< Null while a reload has taken it away.
  std::uint64_t skeleton_hash = 0;
  Vector<Matrix> rest_matrices;
  Vector<float> rest_morphs;
  Vector<std::uint32_t> first_bones;  ///< For each skin, the bones before it; and then all of them.
  Vector<std::uint32_t> chunks;
  std::size_t size = 0;
};

/// Where a character is, until one is added or removed.
struct CharacterSlot {
  const Crowd* crowd = nullptr;
  Chunk* chunk = nullptr;
  std::size_t lane = 0;

  explicit operator bool() const { return chunk != nullptr; }
  Character& character() const { return chunk->characters[lane]; }
  std::span<Matrix> matrices() const { return chunk->matrices_of(lane); }
  std::span<float> morphs() const { return chunk->morphs_of(lane); }
};

class Crowds {
 public:
  explicit Crowds(const Registry& registry) : registry_(registry) {}

  /// A new character in the rest pose.
  CharacterSlot add(Entity entity, AssetId model_id, const Model* model);
  /// The crowd's last character moves into the gap. All memory is kept for the next.
  void remove(Entity entity);
  void clear();
  /// Frees the memory of a crowd that is empty. The others keep their order.
  void erase(std::size_t crowd);

  CharacterSlot find(Entity entity) const;
  Entity entity_of(const Character& character) const {
    return RegistryAccess::entity_at(registry_, character.entity_index);
  }
  CharacterSlot slot(const Crowd& crowd, std::size_t row) const {
    return {&crowd, chunks_[crowd.chunks[row / Chunk::size]].get(), row % Chunk::size};
  }
  std::span<const Crowd> all() const { return crowds_; }

  /// Gives a crowd its model anew. With another skeleton, its characters return to the rest pose.
  void set_model(std::size_t crowd, const Model* model);

 private:
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

  const Registry& registry_;
  Vector<Crowd> crowds_;
  Vector<std::uint32_t> by_model_;  ///< By `AssetId`: the index of its crowd.
  Vector<Owned<Chunk>> chunks_;
  Vector<std::uint32_t> free_chunks_;  ///< Those that are null.
  Vector<std::uint32_t> slots_;        ///< By an entity's index: its chunk and its lane.
};

}  // namespace animkiln::detail
