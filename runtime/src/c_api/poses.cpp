#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

namespace {

template <class Body>
AkStatus with_entities(AkWorld world, const AkEntity* given, size_t count, Body body) {
  return with_world(world, [&](HeldWorld& held) {
    if (given == nullptr && count > 0) return null_pointer();
    const std::span entities(reinterpret_cast<const Entity*>(given), count);
    const bool all_live =
        std::ranges::all_of(entities, [&](Entity entity) { return held.world.alive(entity); });
    return all_live ? run(body, held.world, entities) : stale_entity();
  });
}

/// `read` gives one entity's span. The caller's buffer need not be aligned as a `Matrix` is.
template <class Out, class Read>
AkStatus give_each(std::span<const Entity> entities, Out* out, size_t capacity, size_t* count,
                   Read read) {
  size_t length = 0;
  for (const Entity entity : entities) {
    const auto items = read(entity);
    if (out != nullptr && !items.empty() && length + items.size() <= capacity)
      std::memcpy(out + length, items.data(), items.size_bytes());
    length += items.size();
  }
  return give_count(out, capacity, count, length, [] {});
}

}  // namespace

AkStatus ak_world_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                           AkMatrix* out, size_t capacity, size_t* count) {
  return with_entities(world, entities, entity_count, [&](World& w, std::span<const Entity> all) {
    return give_list(out, sizeof *out, capacity, count, all.size(),
                     [&](size_t i) { return std::bit_cast<AkMatrix>(world_matrix(w, all[i])); });
  });
}

AkStatus ak_joint_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                           AkMatrix* out, size_t capacity, size_t* count) {
  return with_entities(world, entities, entity_count, [&](World& w, std::span<const Entity> all) {
    return give_each(all, out, capacity, count, [&](Entity e) { return joint_matrices(w, e); });
  });
}

AkStatus ak_skinning_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                              uint32_t skin, AkMatrix* out, size_t capacity, size_t* count) {
  return with_entities(world, entities, entity_count, [&](World& w, std::span<const Entity> all) {
    if (std::bit_cast<uintptr_t>(out) % alignof(Matrix) != 0)
      return give_each(all, out, capacity, count,
                       [&](Entity e) { return skinning_matrices(w, e, skin); });
    const std::span matrices(reinterpret_cast<Matrix*>(out), out != nullptr ? capacity : 0);
    return give_count(out, capacity, count, write_skinning_matrices(w, all, matrices, skin), [] {});
  });
}

AkStatus ak_morph_weights(AkWorld world, const AkEntity* entities, size_t entity_count, float* out,
                          size_t capacity, size_t* count) {
  return with_entities(world, entities, entity_count, [&](World& w, std::span<const Entity> all) {
    return give_each(all, out, capacity, count, [&](Entity e) { return morph_weights(w, e); });
  });
}
