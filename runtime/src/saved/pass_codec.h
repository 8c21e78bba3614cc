#pragma once

#include "runtime/src/saved/archive.h"

namespace animkiln::detail {

/// How one pass's state of a character is saved. Only saved state refers to these, so they are not
/// linked without it.
struct PassCodec {
  bool (*has)(const World& world, Entity entity);
  /// When reading, the entity is a character, or none.
  void (*exchange)(Archive& archive, World& world, Entity entity);
  void (*remove)(World& world, Entity entity);
};

template <class State>
constexpr PassCodec codec_for(void (*exchange)(Archive&, World&, Entity)) {
  return {[](const World& world, Entity entity) { return world.has<State>(entity); }, exchange,
          [](World& world, Entity entity) { world.remove<State>(entity); }};
}

extern const PassCodec inertia_codec;
extern const PassCodec morphs_codec;
extern const PassCodec drives_codec;
extern const PassCodec planting_codec;
extern const PassCodec goals_codec;
extern const PassCodec game_passes_codec;
extern const PassCodec lod_codec;
extern const PassCodec matching_codec;
extern const PassCodec warping_codec;
extern const PassCodec ragdoll_codec;
extern const PassCodec springs_codec;

}  // namespace animkiln::detail
