#include <animkiln/blend.h>
#include <animkiln/controller.h>
#include <fmt/core.h>

#include <algorithm>

#include "importers/definitions/clip_lists.h"
#include "importers/definitions/scene_reading.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/sequences.h"
#include "importers/source/model.h"

namespace animkiln::importers::definitions {
namespace {

bool is_skeletal(const Playable& playable) {
  if (playable.symbol == nullptr) return playable.clip != nullptr;
  return playable.symbol->section->key == "blends" || playable.symbol->section->key == "matchers" ||
         playable.symbol->section->key == "controllers";
}

void collect_clips(const BlendTree& tree, std::vector<std::string_view>& clips) {
  for_each_leaf(tree, [&](const BlendTree& leaf) { clips.push_back(leaf.clip); });
}

/// The clips that a blend or a controller needs, and the model that it takes them from.
struct Needs {
  std::string_view model;
  std::vector<std::string_view> clips;
};

Needs needs_of(const Context& context, const Symbol& symbol) {
  Needs needs;
  if (const auto* blend = symbol.as<BlendDesc>()) {
    needs.model = blend->model;
    collect_clips(blend->tree, needs.clips);
  } else if (const auto* matcher = symbol.as<MatcherDesc>()) {
    needs.model = matcher->model;
    for (const MatcherTake& take : matcher->takes) needs.clips.push_back(take.clip);
  } else if (const auto* controller = symbol.as<ControllerDesc>()) {
    needs.model = controller->model;
    for (const ControllerState& state : controller->states) {
      const Symbol* inner = context.find("blends", state.play);
      if (inner == nullptr) inner = context.find("matchers", state.play);
      if (inner == nullptr && !state.play.empty()) needs.clips.push_back(state.play);
      if (inner != nullptr)
        std::ranges::copy(needs_of(context, *inner).clips, std::back_inserter(needs.clips));
    }
  }
  return needs;
}

bool same_joints(const source::Model& a, const source::Model& b) {
  return std::equal(a.joints.begin(), a.joints.end(), b.joints.begin(), b.joints.end(),
                    [](const source::Joint& one, const source::Joint& other) {
                      return one.name == other.name && one.parent == other.parent;
                    });
}

void check_fit(const Context& context, const source::Model& model, const Symbol& symbol,
               const Field& name) {
  const Needs needs = needs_of(context, symbol);
  const source::Model* owner = context.find_model(needs.model);
  if (owner == nullptr || same_joints(*owner, model)) return;
  for (const std::string_view clip : needs.clips) {
    if (context.find_playable(clip, &model).clip != nullptr) continue;
    name.error("wrong-model",
               fmt::format("the {} \"{}\" is for model \"{}\", and model \"{}\" has no clip \"{}\"",
                           symbol.section->noun, symbol.name, owner->name, model.name, clip),
               "Play it on the model that it is for, or give this one such a clip.");
    return;
  }
}

void refuse_backwards(const Field& speed) {
  if (!speed.is_number() || speed.number() >= 0) return;
  speed.error("out-of-range", "a sequence cannot run backwards", "Give it a speed of 0 or more.");
}

}  // namespace

Playable PlayCheck::resolve(const CastMember& member, const Field& name) {
  if (!name.is_text() || (member.model == nullptr && !member.lacks_model())) return {};
  if (member.lacks_model() && !context_.find_playable(name.text(), nullptr)) {
    for (const source::Model& model : context_.models()) {
      if (!context_.find_playable(name.text(), &model)) continue;
      member.require_model(name);
      return {};
    }
  }

  const Playable playable = context_.resolve_playable(name, member.model);
  if (is_skeletal(playable)) member.require_model(name);
  if (playable.symbol != nullptr && member.model != nullptr) {
    check_fit(context_, *member.model, *playable.symbol, name);
  }
  return playable;
}

void PlayCheck::check_steps(const CastMember& member, const Symbol& sequence) {
  std::vector<const Symbol*> waiting = {&sequence};
  while (!waiting.empty()) {
    const auto* source = waiting.back()->as<SequenceSource>();
    const bool fresh = source != nullptr && checked_.emplace(&member, waiting.back()).second;
    waiting.pop_back();
    if (!fresh) continue;

    for (const Field& follow : source->follows) {
      for (const std::string_view end : {"source", "target"}) {
        if (!member.field.peek(end)) cast_.resolve(follow.peek(end));
      }
    }
    for (const SequenceSource::Play& play : source->plays) {
      const Playable inner = resolve(member, play.step.peek("play"));
      if (inner.symbol != nullptr) waiting.push_back(inner.symbol);
    }
  }
}

std::string PlayCheck::check(const CastMember& member, const Field& name, const Field& options) {
  const Playable playable = resolve(member, name);
  if (playable.symbol != nullptr && playable.symbol->section->key == "sequences") {
    refuse_backwards(member.field.peek("speed"));
    refuse_backwards(options.peek("speed"));
    for (const std::string_view key : {"loop", "from"}) {
      if (!options.peek(key)) continue;
      options.peek(key).key_field().error("conflicting-keys",
                                          fmt::format("a sequence takes no \"{}\"", key),
                                          "Remove it: a sequence runs once, from its start.");
    }
    check_steps(member, *playable.symbol);
  }
  return name.name();
}

std::string PlayCheck::check_layer(const CastMember& member, const Field& name) {
  const Playable playable = member.lacks_model() ? Playable{} : resolve(member, name);
  if (playable && !is_skeletal(playable)) {
    name.error("wrong-kind",
               fmt::format("the {} \"{}\" moves no joints, so it cannot be a layer",
                           playable.symbol->section->noun, playable.symbol->name),
               "A layer plays a model's clip, a blend, a matcher or a controller.");
  }
  return name.name();
}

}  // namespace animkiln::importers::definitions
