#pragma once

#include <animkiln/blend.h>
#include <animkiln/matcher.h>

#include <vector>

#include "importers/definitions/context.h"

namespace animkiln::importers::definitions {

/// Calls `visit(leaf)` for each clip of a blend.
template <class Visit>
void for_each_leaf(const BlendTree& tree, const Visit& visit) {
  if (!tree.clip.empty()) visit(tree);
  for (const BlendTree& child : tree.children) for_each_leaf(child, visit);
}

/// The model's clips that a clip's, a blend's or a matcher's name stands for.
inline std::vector<const source::Clip*> clips_of(const Context& context, const source::Model* model,
                                                 std::string_view name) {
  const Playable playable = context.find_playable(name, model);
  std::vector<const source::Clip*> clips{playable.clip};
  if (const auto* blend = playable.symbol != nullptr ? playable.symbol->as<BlendDesc>() : nullptr) {
    for_each_leaf(blend->tree, [&](const BlendTree& leaf) {
      clips.push_back(context.find_playable(leaf.clip, model).clip);
    });
  }
  if (const auto* matcher =
          playable.symbol != nullptr ? playable.symbol->as<MatcherDesc>() : nullptr) {
    for (const MatcherTake& take : matcher->takes)
      clips.push_back(context.find_playable(take.clip, model).clip);
  }
  std::erase(clips, nullptr);
  return clips;
}

}  // namespace animkiln::importers::definitions
