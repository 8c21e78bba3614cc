#include <fmt/core.h>

#include <algorithm>

#include "importers/definitions/sections.h"
#include "importers/definitions/sequences.h"
#include "importers/definitions/values.h"
#include "importers/source/model.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t values_in_a_step = 8;

class StepReader {
 public:
  explicit StepReader(Context& context) : context_(context) {}

  SequenceSource read(const Field& entry) {
    Object object(entry);
    source_.desc.steps = read_steps(object.required("steps"), 0);
    return std::move(source_);
  }

 private:
  std::vector<Step> read_steps(const Field& list, std::size_t depth) {
    std::vector<Step> steps;
    for (const Field item : list.items()) {
      if (++source_.step_count > max_sequence_steps) break;  // `NestingCheck` reports it.
      if (!context_.expand(values_in_a_step, item)) break;
      source_.depth = std::max(source_.depth, depth + 1);
      steps.push_back(item.is_list() ? step::in_turn(read_steps(item, depth + 1))
                                     : read_step(item, depth));
    }
    return steps;
  }

  Step read_step(const Field& item, std::size_t depth) {
    Object object(item);
    const auto [type, field] = object.one_of(
        {"follow", "tween", "play", "wait", "event", "burst", "parallel", "steps", "destroy"});
    if (type == "follow") {
      source_.follows.push_back(field);
      return {.type = StepType::follow, .follow = read_follow(context_, field)};
    }
    if (type == "tween") return step::tween(read_tween(field));
    if (type == "play") return read_play(object, depth);
    if (type == "wait") return step::wait(field.number(0, seconds));
    if (type == "event") {
      const Field value = object["value"];
      return step::event(field.name(), value ? std::optional(value.real()) : std::nullopt);
    }
    if (type == "burst") {
      const Symbol* effect = context_.resolve("particles", field);
      const Field count = object["count"];
      return step::burst(effect != nullptr ? effect->name : "",
                         count ? std::optional(count.whole()) : std::nullopt);
    }
    if (type == "parallel") return step::parallel(read_steps(field, depth + 1));
    if (type == "steps") return step::in_turn(read_steps(field, depth + 1));
    return field.flag() ? step::destroy() : step::wait(0);
  }

  Step read_play(Object& object, std::size_t depth) {
    source_.plays.push_back({object.field(), depth});
    const std::string name = resolve_for_any_model(object["play"]);
    Step step = step::play(name, read_play_options(object));
    if (const Field duration = object["duration"]) step.duration = duration.number(0, seconds);
    return step;
  }

  /// Any model may come to run the sequence, so the clips of all of them will do.
  std::string resolve_for_any_model(const Field& field) {
    std::string name = field.name();
    if (name.empty() || context_.find_playable(name, nullptr)) return name;
    std::vector<std::string_view> known;
    for (const Symbol& symbol : context_.symbols()) {
      const bool is_model = symbol.section->key == models_key;
      if (is_model && context_.find_model(symbol.name) == nullptr) return name;
      if (symbol.section->playable) known.push_back(symbol.name);
    }
    for (const source::Model& model : context_.models()) {
      if (context_.find_playable(name, &model)) return name;
      for (const source::Clip& clip : model.clips) known.push_back(clip.name);
    }
    if (context_.models().empty()) {
      context_.resolve_playable(field, nullptr);
    } else {
      field.unknown_name("clip, flipbook, blend, controller or sequence", known);
    }
    return name;
  }

  Context& context_;
  SequenceSource source_;
};

SequenceSource read_sequence(Context& context, const Field& entry) {
  return StepReader(context).read(entry);
}

/// Lays a sequence out with those that it plays, as the runtime will.
class NestingCheck {
 public:
  NestingCheck(const Context& context, const Symbol& top) : context_(context), top_(top) {}

  /// False once there is no point in going on.
  bool visit(const Symbol& symbol, std::size_t depth) {
    const auto* source = symbol.as<SequenceSource>();
    if (source == nullptr) return true;
    steps_ += source->step_count;
    if (steps_ > max_sequence_steps || depth + source->depth > max_sequence_depth) {
      return report_limit();
    }
    open_.push_back(&symbol);
    for (const SequenceSource::Play& play : source->plays) {
      const Symbol* inner = context_.find("sequences", play.step.peek("play").text());
      if (inner == nullptr) continue;
      if (&symbol == &top_) refuse_options(play.step);
      if (inner == &top_) return report_cycle(play.step.peek("play"));
      // A cycle further in is reported by the sequences that are on it.
      if (std::find(open_.begin(), open_.end(), inner) != open_.end()) return false;
      if (!visit(*inner, depth + play.depth + 1)) return false;
    }
    open_.pop_back();
    return true;
  }

 private:
  static void refuse_options(const Field& step) {
    for (const std::string_view key : {"fade", "speed", "loop", "from", "duration"}) {
      const Field option = step.peek(key);
      if (!option) continue;
      option.key_field().error("conflicting-keys",
                               fmt::format("a step that plays a sequence takes no \"{}\"", key),
                               "Remove it: the inner sequence's steps run as if written here.");
    }
  }

  bool report_cycle(const Field& name) const {
    std::string chain;
    for (const Symbol* link : open_) chain += fmt::format("\"{}\" plays ", link->name);
    name.error("cycle", fmt::format("the sequences form a cycle: {}\"{}\"", chain, top_.name),
               "A sequence cannot play itself. Start it again from the game, on `finished`.");
    return false;
  }

  bool report_limit() const {
    top_.field.key_field().error(
        "limit",
        fmt::format("\"{}\" has more than {} steps, or nests them more than {} deep", top_.name,
                    max_sequence_steps, max_sequence_depth),
        "The steps of the sequences that it plays count too. Split it.");
    return false;
  }

  const Context& context_;
  const Symbol& top_;
  std::vector<const Symbol*> open_;
  std::size_t steps_ = 0;
};

void check_sequence(Context& context, const Symbol& symbol) {
  NestingCheck(context, symbol).visit(symbol, 0);
}

}  // namespace

FollowDesc read_follow(Context& context, const Field& field) {
  Object object(field);
  FollowDesc follow;
  const Symbol* spline = context.resolve("splines", object.required("spline"));
  if (spline != nullptr) follow.spline = spline->name;
  follow.options = {.duration = object["duration"].number(follow.options.duration, seconds),
                    .delay = object["delay"].number(0, seconds),
                    .ease = read_ease(object["ease"]),
                    .loop = read_loop(object["loop"]),
                    .face = object["face"].flag()};
  if (const Field seed = object["seed"]) follow.options.seed = seed.whole();
  follow.source = object["source"].name();
  follow.target = object["target"].name();
  return follow;
}

PlayOptions read_play_options(Object& object) {
  PlayOptions options{.fade = object["fade"].number(0, seconds),
                      .speed = object["speed"].real(1, {.min = -1e6, .max = 1e6})};
  if (const Field loop = object["loop"]) options.loop = read_loop(loop);
  if (const Field from = object["from"]) options.time = from.number(0, seconds);
  options.inertial = object["inertial"].flag();
  options.sync = object["sync"].flag();
  options.mute_outgoing = object["mute_outgoing"].flag();
  return options;
}

Section sequences_section() {
  return make_section<read_sequence>("sequences", "sequence",
                                     {.playable = true, .check = check_sequence});
}

}  // namespace animkiln::importers::definitions
