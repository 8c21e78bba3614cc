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

FollowOptions read_follow_options(const schema::Follow& follow) {
  return {.duration = follow.duration(),
          .delay = follow.delay(),
          .ease = from_stored(follow.ease()),
          .loop = static_cast<LoopMode>(follow.loop()),
          .face = follow.face(),
          .seed = load_optional<std::uint64_t>(follow.seed())};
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
                                   store_optional<double>(options.time), options.delay,
                                   options.inertial, options.sync, options.mute_outgoing);
}

PlayOptions read_play(const schema::PlayOptions* options) {
  if (options == nullptr) return {};
  return {.fade = options->fade(),
          .speed = options->speed(),
          .loop = load_optional<LoopMode>(options->loop()),
          .time = load_optional<double>(options->time()),
          .delay = options->delay(),
          .inertial = options->inertial(),
          .sync = options->sync(),
          .mute_outgoing = options->mute_outgoing()};
}

Result<> check_play(const PlayOptions& options) {
  const bool valid = is_time(options.fade) && is_time(options.delay) &&
                     std::isfinite(options.speed) && std::isfinite(options.time.value_or(0)) &&
                     options.loop.value_or(LoopMode::once) <= LoopMode::ping_pong;
  if (!valid) return Error{"plays with a fade, speed, time, delay or loop mode that is not valid"};
  return {};
}

}  // namespace animkiln::detail
