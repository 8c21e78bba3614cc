#include <animkiln/sequence.h>

#include <utility>

#include "runtime/src/curve/stored.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/scene/stored.h"
#include "runtime/src/scene/views.h"

namespace animkiln {
namespace {

using StoredSteps = flatbuffers::Vector<flatbuffers::Offset<schema::Step>>;

flatbuffers::Offset<schema::Step> write_step(detail::FlatBuilder& builder, const Step& step) {
  const auto steps = detail::write_tables(builder, step.steps, write_step);
  const auto name = detail::write_string(builder, step.name);
  const auto follow =
      step.type == StepType::follow ? detail::write_follow(builder, step.follow) : 0;
  const auto tween = step.type == StepType::tween ? detail::write_tween(builder, step.tween) : 0;
  const auto play = step.type == StepType::play ? detail::write_play(builder, step.play) : 0;
  return schema::CreateStep(
      builder, static_cast<schema::StepType>(step.type), name,
      detail::store_optional<double>(step.duration), detail::store_optional<float>(step.value),
      detail::store_optional<std::uint32_t>(step.count), follow, tween, play, steps);
}

bool needs_format_2(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return detail::needs_format_2(step.play) || needs_format_2(step.steps);
  });
}

void read_step(const schema::Step& stored, Step& step) {
  step = detail::read_bare_step<Step>(stored);
  detail::read_tables(stored.steps(), step.steps, read_step);
}

Result<> check_step(const detail::StepView& step) {
  if (step.type > StepType::steps) return Error{"has a step of an unknown type"};
  if (!detail::is_time(step.duration.value_or(0)) || !std::isfinite(step.value.value_or(0))) {
    return Error{"has a step whose duration is negative, or whose numbers are not finite"};
  }
  const bool needs_name =
      step.type == StepType::event || step.type == StepType::play || step.type == StepType::burst;
  if ((needs_name && step.name.empty()) ||
      (step.type == StepType::follow && step.follow.spline.empty())) {
    return Error{std::string("has a step without a name: ").append(type_name(step.type))};
  }
  if (Result<> checked = detail::check_follow(step.follow.options); !checked) return checked;
  if (Result<> checked = detail::check_tween(step.tween); !checked) return checked;
  return detail::check_play(step.play);
}

Result<> check_steps(const StoredSteps* steps, std::size_t depth, std::size_t& total,
                     detail::CopyBudget& budget) {
  for (flatbuffers::uoffset_t i = 0; i < detail::count(steps); ++i) {
    if (depth >= max_sequence_depth) return Error{"nests its steps more than 32 deep"};
    if (++total > max_sequence_steps) return Error{"has more than 16384 steps"};
    const schema::Step& stored = *steps->Get(i);
    budget.spend({stored.name()});
    budget.spend_on(stored.follow());
    if (Result<> checked = budget.check(); !checked) return checked;
    if (Result<> checked = check_step(detail::read_bare_step<detail::StepView>(stored)); !checked)
      return checked;
    if (Result<> checked = check_steps(stored.steps(), depth + 1, total, budget); !checked)
      return checked;
  }
  return {};
}

}  // namespace

std::string_view type_name(StepType type) {
  constexpr std::string_view names[] = {"wait",  "event",   "follow",   "tween", "play",
                                        "burst", "destroy", "parallel", "steps"};
  return type <= StepType::steps ? names[static_cast<std::size_t>(type)] : "";
}

namespace step {

Step wait(double seconds) { return {.type = StepType::wait, .duration = seconds}; }

Step event(std::string name, std::optional<float> value) {
  return {.type = StepType::event, .name = std::move(name), .value = value};
}

Step follow(std::string spline, const FollowOptions& options) {
  return {.type = StepType::follow, .follow = {std::move(spline), options}};
}

Step tween(const TweenDesc& tween) { return {.type = StepType::tween, .tween = tween}; }

Step play(std::string name, const PlayOptions& options) {
  return {.type = StepType::play, .name = std::move(name), .play = options};
}

Step burst(std::string effect, std::optional<std::uint32_t> count) {
  return {.type = StepType::burst, .name = std::move(effect), .count = count};
}

Step destroy() { return {.type = StepType::destroy}; }

Step parallel(std::vector<Step> steps) {
  return {.type = StepType::parallel, .steps = std::move(steps)};
}

Step in_turn(std::vector<Step> steps) {
  return {.type = StepType::steps, .steps = std::move(steps)};
}

}  // namespace step

EncodedAsset encode(const SequenceDesc& desc) {
  detail::FlatBuilder builder;
  const auto steps = detail::write_tables(builder, desc.steps, write_step);
  return detail::finish_asset(builder, schema::CreateSequence(builder, steps), Sequence::asset_kind,
                              needs_format_2(desc.steps) ? 2 : 1);
}

Result<Sequence> Sequence::from(const Asset& asset) {
  const auto stored = detail::checked_root<schema::Sequence>(asset, asset_kind);
  if (!stored) return stored.error();
  std::size_t total = 0;
  detail::CopyBudget budget(asset);
  const Result<> checked = check_steps((*stored)->steps(), 0, total, budget);
  if (!checked) return asset.error(checked.error().message);
  return Sequence(asset);
}

SequenceDesc Sequence::describe() const {
  SequenceDesc desc;
  detail::read_tables(detail::root<schema::Sequence>(*this).steps(), desc.steps, read_step);
  return desc;
}

}  // namespace animkiln
