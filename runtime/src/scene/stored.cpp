#include "runtime/src/scene/stored.h"

#include "runtime/src/curve/stored.h"
#include "runtime/src/scene/checks.h"

namespace animkiln::detail {

flatbuffers::Offset<schema::Follow> write_follow(FlatBuilder& builder, const FollowDesc& desc) {
  const auto spline = builder.CreateSharedString(desc.spline);
  const auto source = write_string(builder, desc.source);
  const auto target = write_string(builder, desc.target);
  const FollowOptions& options = desc.options;
  const schema::Ease ease = to_stored(options.ease);
  return schema::CreateFollow(builder, spline, source, target, options.duration, options.delay,
                              &ease, static_cast<schema::LoopMode>(options.loop), options.face,
                              store_optional<std::uint64_t>(options.seed));
}

FollowDesc read_follow(const schema::Follow& follow) {
  return {.spline = std::string(to_view(follow.spline())),
          .options = {.duration = follow.duration(),
                      .delay = follow.delay(),
                      .ease = from_stored(follow.ease()),
                      .loop = static_cast<LoopMode>(follow.loop()),
                      .face = follow.face(),
                      .seed = load_optional<std::uint64_t>(follow.seed())},
          .source = std::string(to_view(follow.source())),
          .target = std::string(to_view(follow.target()))};
}

Result<> check_follow(const FollowOptions& options) {
  if (!is_time(options.duration) || !is_time(options.delay)) {
    return Error{"has a follower whose duration or delay is negative or not finite"};
  }
  if (!options.ease.valid() || options.loop > LoopMode::ping_pong) {
    return Error{"has a follower whose ease or loop mode is not valid"};
  }
  return {};
}

flatbuffers::Offset<schema::PlayOptions> write_play(FlatBuilder& builder,
                                                    const PlayOptions& options) {
  return schema::CreatePlayOptions(builder, options.fade, options.speed,
                                   store_optional<schema::LoopMode>(options.loop),
                                   store_optional<double>(options.time), options.delay);
}

PlayOptions read_play(const schema::PlayOptions* options) {
  if (options == nullptr) return {};
  return {.fade = options->fade(),
          .speed = options->speed(),
          .loop = load_optional<LoopMode>(options->loop()),
          .time = load_optional<double>(options->time()),
          .delay = options->delay()};
}

Result<> check_play(const PlayOptions& options) {
  const bool valid = is_time(options.fade) && is_time(options.delay) &&
                     std::isfinite(options.speed) && std::isfinite(options.time.value_or(0)) &&
                     options.loop.value_or(LoopMode::once) <= LoopMode::ping_pong;
  if (!valid) return Error{"plays with a fade, speed, time, delay or loop mode that is not valid"};
  return {};
}

Step read_bare_step(const schema::Step& stored) {
  return {.type = static_cast<StepType>(stored.type()),
          .name = std::string(to_view(stored.name())),
          .duration = load_optional<double>(stored.duration()),
          .value = load_optional<float>(stored.value()),
          .count = load_optional<std::uint32_t>(stored.count()),
          .follow = stored.follow() != nullptr ? read_follow(*stored.follow()) : FollowDesc{},
          .tween = stored.tween() != nullptr ? read_tween(*stored.tween()) : TweenDesc{},
          .play = read_play(stored.play())};
}

}  // namespace animkiln::detail
