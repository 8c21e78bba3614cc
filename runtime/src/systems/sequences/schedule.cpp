#include "runtime/src/systems/sequences/schedule.h"

#include <animkiln/particle_effect.h>
#include <animkiln/play.h>
#include <animkiln/property_clip.h>

#include <algorithm>

#include "runtime/src/ecs/intern.h"
#include "runtime/src/host/sort.h"
#include "runtime/src/scene/stored.h"
#include "runtime/src/systems/play/playables.h"

namespace animkiln::detail {
namespace {

using StoredSteps = flatbuffers::Vector<flatbuffers::Offset<schema::Step>>;

/// What has no end, or stands still, takes no time.
double play_time(const Asset& view, const PlayOptions& options) {
  const Playable& kind = *playable(view);
  if (kind.timeline == nullptr || options.speed == 0) return 0;
  const Timeline timeline = kind.timeline(view);
  if (options.loop.value_or(timeline.loop) != LoopMode::once) return 0;
  const bool backwards = options.speed < 0;
  const double from =
      std::clamp(options.time.value_or(backwards ? timeline.duration : 0), 0.0, timeline.duration);
  return (backwards ? from : timeline.duration - from) / std::abs(options.speed);
}

template <class Options>
double motion_time(const Options& options) {
  return Timeline{options.duration, options.loop}.repeats() ? 0 : options.delay + options.duration;
}

TransformParts parts_of(const PropertyClip* clip) {
  TransformParts parts;
  for (std::size_t i = 0; clip != nullptr && i < clip->track_count(); ++i) {
    const std::string_view target = clip->track(i).target;
    parts.position |= target == "transform.position";
    parts.rotation |= target == "transform.rotation";
    parts.scale |= target == "transform.scale";
  }
  return parts;
}

/// Each `lay_out` takes the time at which its part starts, and gives the time at which it ends.
class Scheduler {
 public:
  Scheduler(World& world, const Model* model) : world_(world), model_(model) {}

  Result<Schedule> run(const Sequence& sequence) {
    const Result<double> end = lay_out_sequence(sequence, 0, 0);
    if (!end) return end.error();
    schedule_.duration = *end;
    put_in_order();
    return std::move(schedule_);
  }

 private:
  Result<double> lay_out_sequence(const Asset& sequence, double start, std::uint32_t depth) {
    if (std::find(open_.begin(), open_.end(), sequence) != open_.end()) {
      return sequence.error("plays itself, in a cycle");
    }
    open_.push_back(sequence);
    Result<double> end =
        lay_out_steps(root<schema::Sequence>(sequence).steps(), start, depth, true);
    open_.pop_back();
    return end;
  }

  Result<double> lay_out_steps(const StoredSteps* steps, double start, std::uint32_t depth,
                               bool in_turn) {
    double end = start;
    for (flatbuffers::uoffset_t i = 0; i < count(steps); ++i) {
      if (depth >= max_sequence_depth || schedule_.steps.size() >= max_sequence_steps) {
        return open_.front().error("has more than 16384 steps, or nests them more than 32 deep");
      }
      const Result<double> step_end = lay_out_step(*steps->Get(i), in_turn ? end : start, depth);
      if (!step_end) return step_end;
      end = std::max(end, *step_end);
    }
    return end;
  }

  Result<double> lay_out_step(const schema::Step& stored, double start, std::uint32_t depth) {
    const auto index = static_cast<std::uint32_t>(schedule_.steps.size());
    schedule_.steps.emplace_back();
    schedule_.marks.push_back({start, index, StepPhase::start});

    // Built apart, since the steps inside it make the list grow.
    ScheduledStep scheduled{.step = read_bare_step<StepView>(stored),
                            .sequence = open_.back().name(),
                            .name = to_view(stored.name()),
                            .depth = depth};
    const Result<double> end = lay_out_work(stored, scheduled, start);
    if (!end) return end;
    schedule_.marks.push_back({*end, index, StepPhase::end});
    schedule_.steps[index] = scheduled;
    return end;
  }

  Result<double> lay_out_work(const schema::Step& stored, ScheduledStep& scheduled, double start) {
    const StepView& step = scheduled.step;
    switch (step.type) {
      case StepType::wait:
        return start + step.duration.value_or(0);
      case StepType::follow:
        if (Result<> found = resolve<Spline>(step.follow.spline, scheduled); !found) {
          return found.error();
        }
        scheduled.source = step.follow.source;
        scheduled.target = step.follow.target;
        schedule_.homes |= !scheduled.source.empty() || !scheduled.target.empty();
        return start + motion_time(step.follow.options);
      case StepType::tween:
        scheduled.name = type_name(step.tween.type);
        return start + motion_time(step.tween.options);
      case StepType::play:
        return lay_out_play(scheduled, start);
      case StepType::burst:
        if (Result<> found = resolve<ParticleEffect>(step.name, scheduled); !found) {
          return found.error();
        }
        break;
      case StepType::parallel:
      case StepType::steps:
        return lay_out_steps(stored.steps(), start, scheduled.depth + 1,
                             step.type == StepType::steps);
      case StepType::event:
      case StepType::destroy:
        break;
    }
    return start;
  }

  template <class View>
  Result<> resolve(std::string_view name, ScheduledStep& scheduled) {
    const Result<AssetId> id = intern_named<View>(world_, open_.back().bundle(), name);
    if (!id) return id.error();
    scheduled.asset = *id;
    scheduled.name = WorldCore::of(world_).assets.get(*id)->name();
    return {};
  }

  Result<double> lay_out_play(ScheduledStep& scheduled, double start) {
    const StepView& step = scheduled.step;
    const Result<Asset> asset = find_playable(open_.back().bundle(), step.name, model_);
    const Result<AssetId> id = asset ? intern_playable(world_, *asset) : asset.error();
    if (!id) return id.error();
    const double begin = start + step.play.delay;

    if (asset->kind() == Sequence::asset_kind) {
      if (step.duration || step.play.speed != 1 || step.play.loop || step.play.time) {
        return asset->error("is played by a sequence, so it takes no option but a delay");
      }
      return lay_out_sequence(*asset, begin, scheduled.depth + 1);
    }
    if (playable(*asset)->skeletal && model_ == nullptr) {
      return asset->error("needs an entity that has a model");
    }
    const AssetTable& assets = WorldCore::of(world_).assets;
    scheduled.asset = *id;
    scheduled.skeletal = playable(*asset)->skeletal;
    scheduled.animates = parts_of(assets.get<PropertyClip>(*id));
    return begin + step.duration.value_or(play_time(*assets.get(*id), step.play));
  }

  /// Nothing happens after a `destroy`, in any branch.
  void put_in_order() {
    Vector<Mark>& marks = schedule_.marks;
    sort_stably(marks, [](const Mark& a, const Mark& b) { return a.time < b.time; });
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const Mark mark = marks[i];
      if (mark.phase == StepPhase::end &&
          schedule_.steps[mark.step].step.type == StepType::destroy) {
        marks.resize(i + 1);
        schedule_.duration = mark.time;
        schedule_.destroys = true;
      }
    }
  }

  World& world_;
  const Model* model_;
  Schedule schedule_;
  Vector<Asset> open_;  ///< The sequence that is being laid out, after those that play it.
};

}  // namespace

Result<Schedule> make_schedule(World& world, const Sequence& sequence, const Model* model) {
  return Scheduler(world, model).run(sequence);
}

}  // namespace animkiln::detail
