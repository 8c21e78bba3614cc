#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

namespace {

template <class Body>
AkStatus with_play_options(const AkPlayOptions* given, Body body) {
  return with_options(given, ak_play_options_defaults, [&](const AkPlayOptions& c) {
    if (c.loop < ak_loop_own || c.loop > ak_loop_ping_pong) return out_of_range("the loop mode");
    PlayOptions options{.fade = c.fade,
                        .speed = c.speed,
                        .delay = c.delay,
                        .inertial = c.inertial != 0,
                        .sync = c.sync != 0,
                        .mute_outgoing = c.mute_outgoing != 0};
    if (c.loop != ak_loop_own) options.loop = static_cast<LoopMode>(c.loop);
    if (!(c.time < 0)) options.time = c.time;
    return run(body, options);
  });
}

/// Gives the body the world, the entity, the asset and the options.
template <class Body>
AkStatus with_playable(AkWorld world, AkEntity entity, AkBundle bundle, const char* name,
                       const AkPlayOptions* given, Body body) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return with_bundle(bundle, [&](const HeldBundle& held) {
      if (name == nullptr) return null_pointer();
      const Result<Asset> asset = find_playable(held.bundle, name, model_of(w, e));
      if (!asset) return status_of(asset);
      return with_play_options(
          given, [&](const PlayOptions& options) { return body(w, e, *asset, options); });
    });
  });
}

template <class Body>
AkStatus with_name(AkWorld world, AkEntity entity, const char* name, Body body) {
  return with_animator(world, entity, [&](Animator& animator) {
    return name != nullptr ? run(body, animator) : null_pointer();
  });
}

}  // namespace

AkStatus ak_play_options_defaults(AkPlayOptions* options, size_t size) {
  return give_defaults(options, size, {.speed = 1, .time = -1, .loop = ak_loop_own});
}

AkStatus ak_layer_options_defaults(AkLayerOptions* options, size_t size) {
  return give_defaults(options, size, {.weight = 1});
}

AkStatus ak_play(AkWorld world, AkEntity entity, AkBundle bundle, const char* name,
                 const AkPlayOptions* options) {
  return with_playable(world, entity, bundle, name, options,
                       [](World& w, Entity e, const Asset& asset, const PlayOptions& chosen) {
                         return play(w, e, asset, chosen);
                       });
}

AkStatus ak_play_layer(AkWorld world, AkEntity entity, uint32_t layer, AkBundle bundle,
                       const char* name, const AkLayerOptions* how, const AkPlayOptions* options) {
  return with_playable(
      world, entity, bundle, name, options,
      [&](World& w, Entity e, const Asset& asset, const PlayOptions& chosen) {
        if (model_of(w, e) == nullptr) return no_model();
        return with_options(how, ak_layer_options_defaults, [&](const AkLayerOptions& c) {
          const LayerSpace space = c.model_space != 0 ? LayerSpace::model : LayerSpace::local;
          return w.get<Animator>(e).play_layer(layer, asset,
                                               {text(c.mask), c.weight, space, c.fade_out}, chosen);
        });
      });
}

AkStatus ak_follow(AkWorld world, AkEntity entity, AkBundle bundle, const char* spline,
                   double duration, int32_t loop, AkEntity target) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    if (is_stale(w, target)) return stale_entity();
    if (loop < ak_loop_once || loop > ak_loop_ping_pong) return out_of_range("the loop mode");
    return with_view<Spline>(bundle, spline, [&](const Spline& view) {
      return follow(w, e, view,
                    {.duration = duration,
                     .loop = static_cast<LoopMode>(loop),
                     .face = true,
                     .target = from_c(target)});
    });
  });
}

AkStatus ak_stop_player(AkWorld world, AkEntity entity, uint32_t player) {
  return with_entity(world, entity, [&](World& w, Entity e) -> AkStatus {
    if (player > ak_player_follower) return out_of_range("the player");
    if (player == ak_player_clip) stop(w, e, Player::clip);
    if (player == ak_player_flipbook) stop(w, e, Player::flipbook);
    if (player == ak_player_sequence) stop_sequence(w, e);
    if (player == ak_player_follower) stop_following(w, e);
    return ak_ok;
  });
}

AkStatus ak_spawn_model(AkWorld world, AkBundle bundle, const char* model,
                        const AkTransform* transform, AkEntity* entity) {
  return with_world(world, [&](HeldWorld& held) {
    return with_view<Model>(bundle, model, [&](const Model& view) {
      return entity != nullptr
                 ? give(entity, to_c(spawn_model(held.world, view, from_c(transform))))
                 : null_pointer();
    });
  });
}

AkStatus ak_animator(AkWorld world, AkEntity entity, AkAnimator* out, size_t size) {
  return with_character(world, entity, [&](World& w, Entity e) {
    const Animator& animator = w.get<Animator>(e);
    const RootMotion motion = animator.root_motion();
    return give(out, size,
                AkAnimator{animator.time(), animator.phase(), to_c(model_of(w, e)->name()),
                           to_c(animator.state()), to_c(motion.translation), motion.yaw,
                           animator.speed(), animator.playing()});
  });
}

AkStatus ak_stop(AkWorld world, AkEntity entity) {
  return with_animator(world, entity, [](Animator& animator) { animator.stop(); });
}

AkStatus ak_seek(AkWorld world, AkEntity entity, double time) {
  return with_animator(world, entity, [&](Animator& animator) {
    return if_finite(time, [&] { animator.seek(time); });
  });
}

AkStatus ak_set_speed(AkWorld world, AkEntity entity, float speed) {
  return with_animator(world, entity, [&](Animator& animator) {
    return if_finite(speed, [&] { animator.set_speed(speed); });
  });
}

AkStatus ak_set_state(AkWorld world, AkEntity entity, const char* state,
                      const AkPlayOptions* options) {
  return with_name(world, entity, state, [&](Animator& animator) {
    return with_play_options(
        options, [&](const PlayOptions& chosen) { return animator.set_state(state, chosen); });
  });
}

AkStatus ak_set_parameter(AkWorld world, AkEntity entity, const char* name, float value) {
  return with_name(world, entity, name, [&](Animator& animator) {
    return if_finite(value, [&] { animator.set(name, value); });
  });
}

AkStatus ak_parameter(AkWorld world, AkEntity entity, const char* name, float* value) {
  return with_name(world, entity, name,
                   [&](Animator& animator) { return give(value, animator.parameter(name)); });
}

AkStatus ak_in_window(AkWorld world, AkEntity entity, const char* window, int32_t* is_in) {
  return with_name(world, entity, window, [&](Animator& animator) {
    return give(is_in, animator.in_window(window) ? 1 : 0);
  });
}

AkStatus ak_clip_curve(AkWorld world, AkEntity entity, const char* curve, float* value) {
  return with_name(world, entity, curve,
                   [&](Animator& animator) { return give(value, animator.curve(curve)); });
}

AkStatus ak_set_layer_weight(AkWorld world, AkEntity entity, uint32_t layer, float weight) {
  return with_animator(world, entity, [&](Animator& animator) {
    if (layer >= max_layers) return out_of_range("the layer");
    return if_finite(weight, [&] { animator.set_layer_weight(layer, weight); });
  });
}

AkStatus ak_clear_layer(AkWorld world, AkEntity entity, uint32_t layer, double fade) {
  return with_animator(world, entity, [&](Animator& animator) {
    if (layer >= max_layers) return out_of_range("the layer");
    return if_finite(fade, [&] { animator.clear_layer(layer, fade); });
  });
}

AkStatus ak_apply_root_motion(AkWorld world, AkEntity entity, int32_t applies) {
  return with_animator(world, entity, [&](Animator& animator) {
    animator.set_root_motion_mode(applies != 0 ? RootMotionMode::apply : RootMotionMode::report);
  });
}

AkStatus ak_set_morph(AkWorld world, AkEntity entity, const char* morph, float value,
                      float weight) {
  return with_character(world, entity, [&](World& w, Entity e) {
    return set_morph(w, e, text(morph), value, weight);
  });
}

AkStatus ak_clear_morph(AkWorld world, AkEntity entity, const char* morph) {
  return with_character(world, entity, [&](World& w, Entity e) {
    if (morph == nullptr) return null_pointer();
    clear_morph(w, e, morph);
    return AkStatus{ak_ok};
  });
}

AkStatus ak_set_lod(AkWorld world, AkEntity entity, const char* joints, uint32_t interval) {
  return with_character(world, entity, [&](World& w, Entity e) {
    return interval <= UINT16_MAX
               ? status_of(set_lod(w, e, {text(joints), static_cast<uint16_t>(interval)}))
               : out_of_range("the interval");
  });
}

AkStatus ak_warp_to(AkWorld world, AkEntity entity, const char* window, AkEntity target,
                    const AkVec3* point, const float* heading) {
  return with_character(world, entity, [&](World& w, Entity e) {
    if (point == nullptr) return null_pointer();
    if (is_stale(w, target)) return stale_entity();
    return status_of(warp_to(w, e,
                             {text(window), from_c(*point), from_c(target),
                              heading != nullptr ? std::optional(*heading) : std::nullopt}));
  });
}

AkStatus ak_reset_springs(AkWorld world, AkEntity entity) {
  return with_character(world, entity, [](World& w, Entity e) { reset_springs(w, e); });
}
