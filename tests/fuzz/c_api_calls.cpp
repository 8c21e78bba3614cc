// Bytes choose calls of the C API, and their arguments: good ones, stale ones and awkward ones.
#include <animkiln/c_api.h>

#include <cmath>
#include <stdexcept>
#include <vector>

#include "tests/fuzz/targets.h"

namespace animkiln::fuzz {
namespace {

class Caller {
 public:
  explicit Caller(std::string_view bytes) : bytes_(bytes) {
    for (AkBundle& each : bundles_) ak_open_bundle(golden_bundle_path(), &each);
    ak_create_world(nullptr, &world_);
    ak_spawn_model(world_, bundles_[0], "hero", nullptr, &entities_[0]);
  }
  ~Caller() {
    ak_destroy_world(world_);
    for (const AkBundle each : bundles_) ak_close_bundle(each);
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  bool run() {
    bool any_worked = false;
    for (int calls = 0; calls < 200 && !bytes_.empty(); ++calls) {
      const AkStatus status = call(byte());
      if (status != ak_ok && *ak_last_error() == 0)
        throw std::logic_error("a call failed without a message");
      any_worked |= status == ak_ok;
    }
    return any_worked;
  }

 private:
  std::uint8_t byte() {
    if (bytes_.empty()) return 0;
    const char first = bytes_.front();
    bytes_.remove_prefix(1);
    return first;
  }
  template <class T, std::size_t Count>
  T& pick(T (&choices)[Count]) {
    return choices[byte() % Count];
  }
  float number() {
    static constexpr float numbers[] = {0,  1,      0.5F, 0.016F, 0.2F, 2,       7,
                                        -1, 1e-30F, 1e9F, 3e38F,  NAN,  INFINITY};
    return pick(numbers);
  }
  std::uint32_t index() {
    const std::uint8_t value = byte();
    return value < 128 ? value % 4 : value < 250 ? value % 32 : ~0U - (value - 250);
  }
  const char* name() {
    static constexpr const char* names[] = {"hero",
                                            "main",
                                            "fighter",
                                            "move",
                                            "roam",
                                            "walk",
                                            "run",
                                            "jump",
                                            "talk",
                                            "sparks",
                                            "blade",
                                            "first",
                                            "second",
                                            "attack",
                                            "speed",
                                            "vx",
                                            "cut",
                                            "air",
                                            "face",
                                            "far",
                                            "eyes/blink",
                                            "loudness",
                                            "coin",
                                            "squire",
                                            "head",
                                            "hips",
                                            "spine",
                                            "thigh_l",
                                            "shin_l",
                                            "foot_l",
                                            "transform.position",
                                            "model",
                                            "",
                                            nullptr};
    return pick(names);
  }
  AkVec3 vec3() { return {number(), number(), number()}; }
  AkEntity& entity() { return byte() % 2 == 0 ? entities_[0] : pick(entities_); }

  /// On the heap and of its exact size, so that a sanitizer sees a write past its end.
  template <class T>
  std::vector<T> buffer() {
    return std::vector<T>(byte());
  }
  template <class T, class... Arguments>
  AkStatus list(auto function, Arguments... arguments) {
    std::vector<T> out = buffer<T>();
    if constexpr (requires { function(arguments..., out.data(), out.size(), &count_); }) {
      return function(arguments..., out.data(), out.size(), &count_);
    } else {
      return function(arguments..., out.data(), sizeof(T), out.size(), &count_);
    }
  }
  template <class T, class... Arguments>
  AkStatus get(auto function, Arguments... arguments) {
    T out{};
    if constexpr (requires { function(arguments..., &out); }) {
      return function(arguments..., &out);
    } else {
      return function(arguments..., &out, byte() % (sizeof out + 1));
    }
  }
  template <class... Arguments>
  AkStatus save(auto function, Arguments... arguments) {
    saved_.resize(1 << 16);
    const AkStatus status = function(arguments..., saved_.data(), saved_.size(), &count_);
    saved_.resize(status == ak_ok ? count_ : 0);
    return status;
  }

  const AkTransform* transform() {
    return byte() % 2 == 0 ? nullptr
                           : &(transform_ = {vec3(), {number(), 0, 0, 1}, {1, number(), 1}});
  }
  const AkPlayOptions* play_options() {
    if (byte() % 2 == 0) return nullptr;
    return &(play_ = {sizeof play_, number(), number(), number(), number(),
                      static_cast<std::int32_t>(index()), byte() % 2U, byte() % 2U, byte() % 2U});
  }
  AkIkGoal goal() {
    return {
        sizeof(AkIkGoal), index(), pick(entities_),         {}, vec3(), vec3(), vec3(), number(),
        number(),         0,       {name(), name(), name()}};
  }

  AkStatus call(unsigned which);

  std::string_view bytes_;
  AkBundle bundles_[2] = {};
  AkWorld world_{};
  AkEntity entities_[6] = {};
  std::vector<char> saved_;
  std::size_t count_ = 0;
  AkTransform transform_{};
  AkPlayOptions play_{};
};

AkStatus Caller::call(unsigned which) {
  const AkWorld w = world_;
  const AkBundle b = pick(bundles_);
  const AkEntity e = entity();
  const char *const first = name(), *const second = name();
  const std::uint32_t i = index();
  const float x = number();
  const AkVec3 v{x, 1, x};
  const AkValue value{{x, x, x, 1}, i};
  const char* const leg[] = {"thigh_l", first, "foot_l"};
  const AkLayerOptions layer{sizeof layer, x, 0.1, second, i % 2, 0};
  const AkFootPlanting feet{sizeof feet, 0.4F, 0.5F, 1, v, i % 2, x, "hips", leg};
  const AkRole role{sizeof role, i & 1, i & 2, 1, x, e, second};
  // clang-format off
  switch (which % 80) {
    case 0: return ak_close_bundle(bundles_[1]);
    case 1: return list<AkAsset>(ak_assets, b);
    case 2: return get<std::uint32_t>(ak_find_asset, b, first, second, static_cast<std::int32_t>(i));
    case 3: return list<AkJoint>(ak_joints, b, i);
    case 4: return list<AkBone>(ak_bones, b, i, index());
    case 5: return list<AkString>(ak_morph_names, b, i);
    case 6: return get<double>(ak_duration, b, i);
    case 7: return get<AkValue>(ak_sample_curve, b, i, x);
    case 8: return list<AkParameter>(ak_parameters, b, i);
    case 9: return list<AkProperty>(ak_properties, b, i);
    case 10: return get<AkMesh>(ak_mesh, b, i);
    case 11: return get<AkStream>(ak_mesh_stream, b, i, index());
    case 12: return list<float>(ak_read_mesh, b, i, index());
    case 13: return list<std::uint32_t>(ak_read_mesh_indices, b, i);
    case 14: return list<AkTexture>(ak_mesh_textures, b, i);
    case 15: return list<AkMorphTarget>(ak_morph_targets, b, i);
    case 16: return ak_reload(w, b, pick(bundles_));
    case 17: return ak_release_bundle(w, b);
    case 18: return list<AkEvent>(ak_events, w);
    case 19: return list<AkVoice>(ak_voices, w);
    case 20: return save(ak_save_snapshot, w);
    case 21: return ak_restore_snapshot(w, saved_.data(), saved_.size());
    case 22: return save(ak_save_world, w);
    case 23: return ak_load_world(w, saved_.data(), saved_.size(), bundles_, i % 3);
    case 24: return save(ak_save_character, w, e);
    case 25: return ak_load_character(w, e, saved_.data(), saved_.size(), bundles_, i % 3);
    case 26: return ak_create_entity(w, transform(), &entities_[1 + i % 5]);
    case 27: return ak_destroy_entity(w, entities_[i % 6]);
    case 28: return list<AkEntity>(ak_entities, w);
    case 29: return ak_set_transform(w, e, transform());
    case 30: return ak_attach(w, e, entity(), first);
    case 31: return ak_detach(w, e);
    case 32: return ak_add_sprite(w, e);
    case 33: return get<AkSprite>(ak_sprite, w, e);
    case 34: return ak_register_property(w, first, &value);
    case 35: return get<AkValue>(ak_property, w, e, first);
    case 36: return ak_set_property(w, e, first, &value);
    case 37: return ak_play(w, e, b, first, play_options());
    case 38: return ak_follow(w, e, b, first, x, static_cast<std::int32_t>(i), entity());
    case 39: return ak_spawn_model(w, b, "hero", transform(), &entities_[i % 6]);
    case 40: return get<AkAnimator>(ak_animator, w, e);
    case 41: return i < 5 ? ak_stop_player(w, e, i) : ak_stop(w, e);
    case 42: return ak_seek(w, e, x);
    case 43: return ak_set_speed(w, e, x);
    case 44: return ak_set_state(w, e, first, play_options());
    case 45: return ak_set_parameter(w, e, first, x);
    case 46: return get<std::int32_t>(ak_in_window, w, e, first);
    case 47: return get<float>(ak_clip_curve, w, e, first);
    case 48: return ak_play_layer(w, e, i, b, first, &layer, play_options());
    case 49: return ak_set_layer_weight(w, e, i, x);
    case 50: return ak_clear_layer(w, e, i, x);
    case 51: return ak_apply_root_motion(w, e, static_cast<std::int32_t>(i));
    case 52: return i % 2 == 0 ? ak_set_morph(w, e, first, x, number()) : ak_clear_morph(w, e, first);
    case 53: return ak_set_lod(w, e, first, i);
    case 54: return ak_warp_to(w, e, first, entity(), &v, &x);
    case 55: return ak_reset_springs(w, e);
    case 56: return list<AkMatrix>(ak_world_matrices, w, entities_, i % 7);
    case 57: return list<AkMatrix>(ak_joint_matrices, w, entities_, i % 7);
    case 58: return list<AkMatrix>(ak_skinning_matrices, w, entities_, i % 7, index());
    case 59: return list<float>(ak_morph_weights, w, entities_, i % 7);
    case 60: { const AkIkGoal made = goal(); return ak_add_ik(w, e, &made, nullptr); }
    case 61: { const AkIkGoal made = goal(); return ak_set_ik(w, e, i, &made); }
    case 62: return ak_remove_ik(w, e, i);
    case 63: return i < 4 ? ak_plant_feet(w, e, &feet) : ak_stop_planting_feet(w, e);
    case 64: return ak_set_ground(w, e, i, x, &v);
    case 65: return i < 4 ? ak_start_emitter(w, e, b, "sparks", first) : ak_stop_emitter(w, e);
    case 66: return ak_burst(w, e, b, "sparks", first);
    case 67: return list<AkParticle>(ak_fill_particles, w, &v);
    case 68: return list<AkParticleBatch>(ak_particle_batches, w);
    case 69: return i < 4 ? ak_start_trail(w, e, b, "blade", first, second) : ak_stop_trail(w, e);
    case 70: return list<AkTrailVertex>(ak_fill_trails, w, &v);
    case 71: return list<AkTrailStrip>(ak_trail_strips, w);
    case 72: return ak_spawn_scene(w, b, "main", transform(), &role, i % 2, &entities_[1 + i % 5]);
    case 73: return ak_find_entity(w, e, first, &entities_[i % 6]);
    case 74: return ak_seek_scene(w, e, x);
    case 75: return ak_skip_scene(w, e);
    default: return ak_update(w, x);
  }
  // clang-format on
}

}  // namespace

bool call_c_api(std::string_view bytes) { return Caller(bytes).run(); }

}  // namespace animkiln::fuzz
