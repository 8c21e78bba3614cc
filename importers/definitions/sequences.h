#pragma once

#include <animkiln/sequence.h>

#include <cstddef>
#include <vector>

#include "importers/definitions/context.h"

// What scenes share with sequences.
namespace animkiln::importers::definitions {

/// A sequence, with the places of the names whose meaning depends on the entity that runs it.
struct SequenceSource {
  struct Play {
    Field step;
    std::size_t depth = 0;  ///< How many steps it lies within.
  };

  SequenceDesc desc;
  std::vector<Play> plays;
  std::vector<Field> follows;
  std::size_t step_count = 0;
  std::size_t depth = 0;  ///< Of its most deeply nested step, from 1.
};

inline EncodedAsset encode(const SequenceSource& source) { return animkiln::encode(source.desc); }

/// The names of its source and target are not looked up.
FollowDesc read_follow(Context& context, const Field& field);
/// `fade`, `speed`, `loop` and `from`, from beside a `play`.
PlayOptions read_play_options(Object& object);

}  // namespace animkiln::importers::definitions
