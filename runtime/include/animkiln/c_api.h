/// The runtime for C99, and for whatever binds through C. Each function does what the C++ one that
/// its comment names does. Lengths are metres, times seconds and angles radians.
///
/// - A function that can fail gives an `AkStatus`, and `ak_last_error` says why. A null or stale
///   handle, a null pointer, an index out of range and a number that is not finite are errors.
/// - Strings that go in are UTF-8 and end in a zero. Those that come out are `AkString`s.
/// - An option struct starts with its `size`. Fill it with its `_defaults` function; a null pointer
///   stands for those defaults. A struct that comes out is given with the size that the caller
///   knows it by. Later releases only add fields at the end, so old programs need no rebuilding.
/// - A list goes to the caller's buffer, and `count` gets its whole length. A null buffer only asks
///   for that. One that is too short gives `ak_buffer_too_small`, and its contents are unspecified.
/// - Any thread may use a bundle, and one thread at a time a world. Do not close or destroy what
///   another thread is using.
#ifndef ANIMKILN_C_API_H
#define ANIMKILN_C_API_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(AK_BUILDING_DLL)
#define AK_API __declspec(dllexport)
#elif defined(_WIN32)
#define AK_API
#else
#define AK_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// @name Status
/// @{

typedef int32_t AkStatus;
enum {
  ak_ok = 0,
  ak_failed = 1,  ///< The runtime refused: a missing name, a damaged file, an entity with no model.
  ak_stale_handle = 2,
  ak_invalid_argument = 3,
  ak_buffer_too_small = 4
};

/// Why this thread's last failed call failed. It lasts until the next one does.
AK_API const char* ak_last_error(void);
/// Of the library: 1002003 for 1.2.3.
AK_API int32_t ak_version(void);

/// @}
/// @name Plain types, which never grow
/// @{

/// Handles. All zeros is null. One that is closed or destroyed stays stale, but that restoring or
/// loading a world takes its entities' handles back to that time.
typedef struct AkBundle {
  uint32_t id;
} AkBundle;
typedef struct AkWorld {
  uint32_t id;
} AkWorld;
/// It means something only in its own world.
typedef struct AkEntity {
  uint32_t index, generation;
} AkEntity;

/// UTF-8, with no zero at its end. It lasts as long as its bundle, or from a world until that
/// changes.
typedef struct AkString {
  const char* data;
  size_t size;
} AkString;
typedef struct AkVec2 {
  float x, y;
} AkVec2;
typedef struct AkVec3 {
  float x, y, z;
} AkVec3;
typedef struct AkQuat {
  float x, y, z, w;
} AkQuat;
/// Linear.
typedef struct AkColor {
  float r, g, b, a;
} AkColor;
typedef struct AkTransform {
  AkVec3 position;
  AkQuat rotation;
  AkVec3 scale;
} AkTransform;
/// The last column is the position.
typedef struct AkMatrix {
  float rows[3][4];
} AkMatrix;

enum {
  ak_value_float = 0,
  ak_value_vec2 = 1,
  ak_value_vec3 = 2,
  ak_value_quat = 3,
  ak_value_color = 4
};
typedef struct AkValue {
  float numbers[4];
  uint32_t type;
} AkValue;

/// In world space.
typedef struct AkParticle {
  AkVec3 position;
  float size;
  AkVec3 velocity;
  float rotation;
  AkColor color;
  uint32_t frame;
} AkParticle;
typedef struct AkTrailVertex {
  AkVec3 position;
  AkVec2 uv;
  AkColor color;
} AkTrailVertex;

/// @}
/// @name Bundles
/// @{

/// `Bundle::open` maps the file. `Bundle::load` reads it, which leaves it free to be replaced.
AK_API AkStatus ak_open_bundle(const char* path, AkBundle* bundle);
AK_API AkStatus ak_load_bundle(const char* path, AkBundle* bundle);
/// `label` is what errors call it.
AK_API AkStatus ak_copy_bundle(const void* bytes, size_t size, const char* label, AkBundle* bundle);
/// The bytes must be aligned to 16, and outlive the handle and each world that has used it.
AK_API AkStatus ak_view_bundle(const void* bytes, size_t size, const char* label, AkBundle* bundle);
/// A world that has used it keeps it in memory, so call `ak_release_bundle` on each first.
AK_API AkStatus ak_close_bundle(AkBundle bundle);
/// Checks every byte, as befits a file from elsewhere.
AK_API AkStatus ak_verify_bundle(AkBundle bundle);

typedef struct AkAsset {
  uint64_t name_hash;
  AkString name;
  AkString kind;  ///< As in `kind_name`: "model", "clip", "mesh", "particle effect" and so on.
  int32_t owner;  ///< The model that a clip, a mesh or an image belongs to, or -1.
  uint32_t bytes;
} AkAsset;

/// An asset is known to the calls below by its place in this list.
AK_API AkStatus ak_assets(AkBundle bundle, AkAsset* out, size_t item_size, size_t capacity,
                          size_t* count);
/// `Bundle::find`, by the words of `AkAsset::kind`. `owner` is a model, or -1.
AK_API AkStatus ak_find_asset(AkBundle bundle, const char* kind, const char* name, int32_t owner,
                              uint32_t* asset);

typedef struct AkJoint {
  AkString name;
  AkTransform rest;          ///< Relative to its parent.
  int32_t parent;            ///< -1 for a root. Parents come first.
  uint32_t depth_first_end;  ///< One past its last descendant.
} AkJoint;
typedef struct AkBone {
  AkMatrix inverse_bind;
  uint32_t joint;
} AkBone;

AK_API AkStatus ak_joints(AkBundle bundle, uint32_t model, AkJoint* out, size_t item_size,
                          size_t capacity, size_t* count);
AK_API AkStatus ak_bones(AkBundle bundle, uint32_t model, uint32_t skin, AkBone* out,
                         size_t item_size, size_t capacity, size_t* count);
AK_API AkStatus ak_morph_names(AkBundle bundle, uint32_t model, AkString* out, size_t capacity,
                               size_t* count);

/// Of a clip, a property clip, a flipbook, a curve or a scene. A scene that states none
/// lasts until its last cue.
AK_API AkStatus ak_duration(AkBundle bundle, uint32_t asset, double* seconds);
AK_API AkStatus ak_sample_curve(AkBundle bundle, uint32_t curve, double time, AkValue* value);

enum { ak_parameter_number = 0, ak_parameter_boolean = 1, ak_parameter_trigger = 2 };
typedef struct AkParameter {
  AkString name;
  uint32_t type;
  float value;     ///< Until the game sets it.
  float min, max;  ///< What a blend or a matcher spans. Both are 0 for a controller's.
} AkParameter;
typedef struct AkProperty {
  AkString name;
  AkValue value;  ///< At the start.
  uint32_t reserved;
} AkProperty;

/// Those of a blend, a controller or a matcher; other assets have none.
AK_API AkStatus ak_parameters(AkBundle bundle, uint32_t asset, AkParameter* out, size_t item_size,
                              size_t capacity, size_t* count);
/// Those that a property clip animates or a scene lists; other assets have none.
AK_API AkStatus ak_properties(AkBundle bundle, uint32_t asset, AkProperty* out, size_t item_size,
                              size_t capacity, size_t* count);

/// @}
/// @name Meshes and images
/// Each call checks the whole mesh, so make them once, as it loads. Pointers lead into the bundle.
/// @{

enum { ak_alpha_opaque = 0, ak_alpha_mask = 1, ak_alpha_blend = 2 };
typedef struct AkMesh {
  AkString material;
  AkColor color;
  uint32_t joint;  ///< Without a skin, it moves with this one.
  int32_t skin;    ///< -1 for none.
  uint32_t visible, lod;
  float metallic, roughness;
  AkVec3 emissive;
  uint32_t alpha_mode;
  float alpha_cutoff;
  uint32_t double_sided;
} AkMesh;

enum {
  ak_positions = 0,
  ak_normals = 1,
  ak_uvs = 2,
  ak_colors = 3,
  ak_tangents = 4,
  ak_bone_indices = 5,
  ak_weights = 6,
  ak_indices = 7
};
enum {
  ak_float32 = 0,
  ak_uint32 = 1,
  ak_uint16 = 2,
  ak_uint8 = 3,
  ak_unorm16 = 4,
  ak_unorm8 = 5,
  ak_snorm8 = 6
};
/// As `MeshStream`: one attribute, for a GPU to read in place.
typedef struct AkStream {
  const void* bytes;
  uint32_t format, count, components, stride;
  AkVec3 scale, offset;
} AkStream;

enum {
  ak_slot_base_color = 0,
  ak_slot_normal = 1,
  ak_slot_metallic_roughness = 2,
  ak_slot_occlusion = 3,
  ak_slot_emissive = 4,
  ak_slot_specular = 5,
  ak_slot_opacity = 6
};
enum { ak_wrap_repeat = 0, ak_wrap_clamp = 1, ak_wrap_mirror = 2 };
/// As `MeshTexture`.
typedef struct AkTexture {
  AkString image;
  uint32_t slot, wrap_u, wrap_v, nearest;
  AkVec2 offset, scale;
  float rotation;
  uint32_t reserved;
} AkTexture;

typedef struct AkMorphTarget {
  const uint32_t* vertices;
  const AkVec3* position_offsets;
  const AkVec3* normal_offsets;  ///< May be null.
  uint32_t count;
  uint32_t morph;  ///< Which of the model's weights drives it.
} AkMorphTarget;

AK_API AkStatus ak_mesh(AkBundle bundle, uint32_t mesh, AkMesh* out, size_t size);
AK_API AkStatus ak_mesh_stream(AkBundle bundle, uint32_t mesh, uint32_t attribute, AkStream* out,
                               size_t size);
/// Decodes an attribute of either layout. `capacity` and `count` are in numbers.
AK_API AkStatus ak_read_mesh(AkBundle bundle, uint32_t mesh, uint32_t attribute, float* out,
                             size_t capacity, size_t* count);
AK_API AkStatus ak_read_mesh_indices(AkBundle bundle, uint32_t mesh, uint32_t* out, size_t capacity,
                                     size_t* count);
AK_API AkStatus ak_mesh_textures(AkBundle bundle, uint32_t mesh, AkTexture* out, size_t item_size,
                                 size_t capacity, size_t* count);
AK_API AkStatus ak_morph_targets(AkBundle bundle, uint32_t mesh, AkMorphTarget* out,
                                 size_t item_size, size_t capacity, size_t* count);
/// `file` is still encoded, and is empty if the bundle only names the image.
AK_API AkStatus ak_image(AkBundle bundle, uint32_t image, AkString* media_type, AkString* file);

/// @}
/// @name Worlds
/// @{

typedef struct AkWorldOptions {
  uint32_t size;
  uint32_t threads;  ///< That an update runs on, the caller's among them; 0 is one for each core.
  double release_after;  ///< As in `WorldOptions`.
} AkWorldOptions;
/// Pass `sizeof *options`, here and to the other `_defaults` functions.
AK_API AkStatus ak_world_options_defaults(AkWorldOptions* options, size_t size);

AK_API AkStatus ak_create_world(const AkWorldOptions* options, AkWorld* world);
AK_API AkStatus ak_destroy_world(AkWorld world);
AK_API AkStatus ak_update(AkWorld world, double dt);
AK_API AkStatus ak_world_time(AkWorld world, double* time);
AK_API AkStatus ak_reload(AkWorld world, AkBundle old_bundle, AkBundle fresh);
AK_API AkStatus ak_release_bundle(AkWorld world, AkBundle bundle);
/// Whether the world may still read the bundle's bytes.
AK_API AkStatus ak_holds_bundle(AkWorld world, AkBundle bundle, int32_t* holds);

enum { ak_event_named = 0, ak_event_finished = 1 };
/// As `Event`.
typedef struct AkEvent {
  double time, age;
  AkEntity entity;
  AkString name, clip, text;
  uint32_t type;
  float weight;
  float value;
  uint32_t has_value;
} AkEvent;
/// As `Voice`.
typedef struct AkVoice {
  uint64_t id;
  double time;
  AkEntity entity;
  AkString sound, clip;
  float rate, gain;
} AkVoice;

/// What the last update reported, and the sounds that play at its end.
AK_API AkStatus ak_events(AkWorld world, AkEvent* out, size_t item_size, size_t capacity,
                          size_t* count);
AK_API AkStatus ak_voices(AkWorld world, AkVoice* out, size_t item_size, size_t capacity,
                          size_t* count);

/// @}
/// @name Saved state
/// Asking for the length costs as much as saving, so keep a buffer and grow it when told to.
/// @{

/// `World::save` and `World::restore`: quick, for rollback within one world.
AK_API AkStatus ak_save_snapshot(AkWorld world, void* out, size_t capacity, size_t* count);
AK_API AkStatus ak_restore_snapshot(AkWorld world, const void* bytes, size_t size);
/// These outlive the process, and open in every later release.
AK_API AkStatus ak_save_world(AkWorld world, void* out, size_t capacity, size_t* count);
AK_API AkStatus ak_load_world(AkWorld world, const void* bytes, size_t size,
                              const AkBundle* bundles, size_t bundle_count);
AK_API AkStatus ak_save_character(AkWorld world, AkEntity entity, void* out, size_t capacity,
                                  size_t* count);
AK_API AkStatus ak_load_character(AkWorld world, AkEntity entity, const void* bytes, size_t size,
                                  const AkBundle* bundles, size_t bundle_count);

/// @}
/// @name Entities
/// @{

typedef struct AkSprite {
  uint64_t image;  ///< The `name_hash` of its sheet, or 0.
  AkVec2 position, size;
  float rotation;
  AkColor tint;
  uint32_t frame;
  AkVec2 uv_min, uv_max;
} AkSprite;

/// A null `transform` is the identity, wherever one may be given.
AK_API AkStatus ak_create_entity(AkWorld world, const AkTransform* transform, AkEntity* entity);
AK_API AkStatus ak_destroy_entity(AkWorld world, AkEntity entity);
/// 0 for a null or stale world too.
AK_API int32_t ak_is_alive(AkWorld world, AkEntity entity);
/// All that have a transform.
AK_API AkStatus ak_entities(AkWorld world, AkEntity* out, size_t capacity, size_t* count);
/// Relative to its parent.
AK_API AkStatus ak_transform(AkWorld world, AkEntity entity, AkTransform* transform);
AK_API AkStatus ak_set_transform(AkWorld world, AkEntity entity, const AkTransform* transform);
/// `joint` is the parent's, and may be null.
AK_API AkStatus ak_attach(AkWorld world, AkEntity child, AkEntity parent, const char* joint);
AK_API AkStatus ak_detach(AkWorld world, AkEntity child);
/// Gives it a plain sprite, if it has none, for property clips to animate.
AK_API AkStatus ak_add_sprite(AkWorld world, AkEntity entity);
AK_API AkStatus ak_sprite(AkWorld world, AkEntity entity, AkSprite* out, size_t size);

/// Lets clips animate a property of the game's, such as "light.intensity". Every entity has it from
/// then on, as `initial` until it is set. Like the game's other data, it is not saved.
AK_API AkStatus ak_register_property(AkWorld world, const char* name, const AkValue* initial);
AK_API AkStatus ak_property(AkWorld world, AkEntity entity, const char* name, AkValue* value);
AK_API AkStatus ak_set_property(AkWorld world, AkEntity entity, const char* name,
                                const AkValue* value);

/// @}
/// @name Playing
/// @{

enum { ak_loop_own = -1, ak_loop_once = 0, ak_loop_repeat = 1, ak_loop_ping_pong = 2 };
/// As `PlayOptions`.
typedef struct AkPlayOptions {
  uint32_t size;
  float speed;
  double fade, delay;
  double time;  ///< Below 0 for its own start.
  int32_t loop;
  uint32_t inertial, sync, mute_outgoing;
} AkPlayOptions;
/// As `LayerOptions`.
typedef struct AkLayerOptions {
  uint32_t size;
  float weight;
  double fade_out;
  const char* mask;
  uint32_t model_space;
  uint32_t reserved;
} AkLayerOptions;
AK_API AkStatus ak_play_options_defaults(AkPlayOptions* options, size_t size);
AK_API AkStatus ak_layer_options_defaults(AkLayerOptions* options, size_t size);

/// A clip, blend, controller, matcher, property clip, flipbook or sequence.
AK_API AkStatus ak_play(AkWorld world, AkEntity entity, AkBundle bundle, const char* name,
                        const AkPlayOptions* options);
/// Moves it along a spline, facing the way that it goes. `target` may be null, and `loop` is not
/// `ak_loop_own`.
AK_API AkStatus ak_follow(AkWorld world, AkEntity entity, AkBundle bundle, const char* spline,
                          double duration, int32_t loop, AkEntity target);

enum { ak_player_clip = 0, ak_player_flipbook = 1, ak_player_sequence = 2, ak_player_follower = 3 };
/// Stops its property clip, flipbook, sequence or follower. `ak_stop` is for a character's graph.
AK_API AkStatus ak_stop_player(AkWorld world, AkEntity entity, uint32_t player);

/// @}
/// @name Characters
/// These are `Animator`'s functions, and fail for an entity that has no model.
/// @{

typedef struct AkAnimator {
  double time, phase;
  AkString model, state;
  AkVec3 root_translation;  ///< The last update's root motion, in the entity's own space,
  float root_yaw;           ///< and its turn about +Y.
  float speed;
  uint32_t playing;
} AkAnimator;

AK_API AkStatus ak_spawn_model(AkWorld world, AkBundle bundle, const char* model,
                               const AkTransform* transform, AkEntity* entity);
AK_API AkStatus ak_animator(AkWorld world, AkEntity entity, AkAnimator* out, size_t size);
AK_API AkStatus ak_stop(AkWorld world, AkEntity entity);
AK_API AkStatus ak_seek(AkWorld world, AkEntity entity, double time);
AK_API AkStatus ak_set_speed(AkWorld world, AkEntity entity, float speed);
AK_API AkStatus ak_set_state(AkWorld world, AkEntity entity, const char* state,
                             const AkPlayOptions* options);
/// True is 1, and so is a trigger that is fired.
AK_API AkStatus ak_set_parameter(AkWorld world, AkEntity entity, const char* name, float value);
AK_API AkStatus ak_parameter(AkWorld world, AkEntity entity, const char* name, float* value);
AK_API AkStatus ak_in_window(AkWorld world, AkEntity entity, const char* window, int32_t* is_in);
AK_API AkStatus ak_clip_curve(AkWorld world, AkEntity entity, const char* curve, float* value);
AK_API AkStatus ak_play_layer(AkWorld world, AkEntity entity, uint32_t layer, AkBundle bundle,
                              const char* name, const AkLayerOptions* how,
                              const AkPlayOptions* options);
AK_API AkStatus ak_set_layer_weight(AkWorld world, AkEntity entity, uint32_t layer, float weight);
AK_API AkStatus ak_clear_layer(AkWorld world, AkEntity entity, uint32_t layer, double fade);
/// With 0, root motion is only reported, in `AkAnimator`.
AK_API AkStatus ak_apply_root_motion(AkWorld world, AkEntity entity, int32_t applies);
AK_API AkStatus ak_set_morph(AkWorld world, AkEntity entity, const char* morph, float value,
                             float weight);
AK_API AkStatus ak_clear_morph(AkWorld world, AkEntity entity, const char* morph);
/// `joints` is one of the model's `lods`, or null. It is posed in one of every `interval` updates.
AK_API AkStatus ak_set_lod(AkWorld world, AkEntity entity, const char* joints, uint32_t interval);
/// `warp_to`. `point` is in `target`'s space, or with a null one in the world. `heading` may be
/// null.
AK_API AkStatus ak_warp_to(AkWorld world, AkEntity entity, const char* window, AkEntity target,
                           const AkVec3* point, const float* heading);
AK_API AkStatus ak_reset_springs(AkWorld world, AkEntity entity);

/// @}
/// @name Poses
/// Each takes many entities, and writes theirs one after another. All but world matrices are in
/// model space. An entity without a model, or without that skin, has none. Skinning is quickest
/// into memory that is aligned to 16.
/// @{

AK_API AkStatus ak_world_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                                  AkMatrix* out, size_t capacity, size_t* count);
AK_API AkStatus ak_joint_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                                  AkMatrix* out, size_t capacity, size_t* count);
AK_API AkStatus ak_skinning_matrices(AkWorld world, const AkEntity* entities, size_t entity_count,
                                     uint32_t skin, AkMatrix* out, size_t capacity, size_t* count);
AK_API AkStatus ak_morph_weights(AkWorld world, const AkEntity* entities, size_t entity_count,
                                 float* out, size_t capacity, size_t* count);

/// @}
/// @name IK
/// @{

enum { ak_ik_two_bone = 0, ak_ik_look_at = 1, ak_ik_chain = 2, ak_ik_upright_look_at = 3 };
/// As `IkGoal`. A point is in model space or, with an entity, in that entity's space.
typedef struct AkIkGoal {
  uint32_t size;
  uint32_t kind;
  AkEntity target_entity, pole_entity;
  AkVec3 target, pole, forward;
  float limit, weight;
  uint32_t reserved;
  const char* joints[3];  ///< Null for those that its kind has no use for.
} AkIkGoal;
/// As `FootPlanting`.
typedef struct AkFootPlanting {
  uint32_t size;
  float max_step, max_tilt, weight;
  AkVec3 knee_forward;
  uint32_t leg_count;
  double smooth;
  const char* pelvis;
  const char* const* legs;  ///< A hip, a knee and an ankle for each.
} AkFootPlanting;
AK_API AkStatus ak_ik_goal_defaults(AkIkGoal* goal, size_t size);
AK_API AkStatus ak_foot_planting_defaults(AkFootPlanting* planting, size_t size);

/// `index` may be null.
AK_API AkStatus ak_add_ik(AkWorld world, AkEntity entity, const AkIkGoal* goal, uint32_t* index);
AK_API AkStatus ak_set_ik(AkWorld world, AkEntity entity, uint32_t index, const AkIkGoal* goal);
/// The goals after it move up by one.
AK_API AkStatus ak_remove_ik(AkWorld world, AkEntity entity, uint32_t index);
AK_API AkStatus ak_plant_feet(AkWorld world, AkEntity entity, const AkFootPlanting* planting);
AK_API AkStatus ak_stop_planting_feet(AkWorld world, AkEntity entity);
/// The ground below one leg, in the world. A null `normal` leaves that foot as animated.
AK_API AkStatus ak_set_ground(AkWorld world, AkEntity entity, uint32_t leg, float height,
                              const AkVec3* normal);

/// @}
/// @name Particles and trails
/// A `joint` is of the entity's own model, and may be null.
/// @{

enum { ak_billboard_camera = 0, ak_billboard_velocity = 1, ak_billboard_off = 2 };
/// Particles that one call can draw.
typedef struct AkParticleBatch {
  AkString material, mesh, image;
  uint32_t first, count;
  uint32_t billboard;
  float stretch;
  uint32_t columns, rows;
} AkParticleBatch;
/// One ribbon, as a triangle strip.
typedef struct AkTrailStrip {
  AkEntity entity;
  AkString material;
  uint32_t first, count;
} AkTrailStrip;

AK_API AkStatus ak_start_emitter(AkWorld world, AkEntity entity, AkBundle bundle,
                                 const char* effect, const char* joint);
AK_API AkStatus ak_stop_emitter(AkWorld world, AkEntity entity);
/// Plays an effect once.
AK_API AkStatus ak_burst(AkWorld world, AkEntity entity, AkBundle bundle, const char* effect,
                         const char* joint);
/// Every live particle. With `eye`, each batch is sorted back to front as seen from there.
AK_API AkStatus ak_fill_particles(AkWorld world, const AkVec3* eye, AkParticle* out,
                                  size_t capacity, size_t* count);
/// Of the last fill since the world changed.
AK_API AkStatus ak_particle_batches(AkWorld world, AkParticleBatch* out, size_t item_size,
                                    size_t capacity, size_t* count);

/// A ribbon between two joints, or with a null `to_joint` one that faces the eye.
AK_API AkStatus ak_start_trail(AkWorld world, AkEntity entity, AkBundle bundle, const char* trail,
                               const char* joint, const char* to_joint);
AK_API AkStatus ak_stop_trail(AkWorld world, AkEntity entity);
/// `count` is enough for them; the strips say which are used.
AK_API AkStatus ak_fill_trails(AkWorld world, const AkVec3* eye, AkTrailVertex* out,
                               size_t capacity, size_t* count);
AK_API AkStatus ak_trail_strips(AkWorld world, AkTrailStrip* out, size_t item_size, size_t capacity,
                                size_t* count);

/// @}
/// @name Scenes
/// @{

/// As `Role`: an entity of the game's that stands in for one of the scene's.
typedef struct AkRole {
  uint32_t size;
  uint32_t takes_transform, takes_play, takes_ik;
  double fade;
  AkEntity entity;
  const char* name;
} AkRole;
AK_API AkStatus ak_role_defaults(AkRole* role, size_t size);

/// `scene` stands for them all: destroy it to end the scene. With a `transform` it is their parent.
AK_API AkStatus ak_spawn_scene(AkWorld world, AkBundle bundle, const char* name,
                               const AkTransform* transform, const AkRole* roles, size_t role_count,
                               AkEntity* scene);
AK_API AkStatus ak_find_entity(AkWorld world, AkEntity scene, const char* name, AkEntity* entity);
AK_API AkStatus ak_scene_time(AkWorld world, AkEntity scene, double* time);
AK_API AkStatus ak_seek_scene(AkWorld world, AkEntity scene, double time);
AK_API AkStatus ak_skip_scene(AkWorld world, AkEntity scene);

/// @}

#ifdef __cplusplus
}
#endif

#endif
