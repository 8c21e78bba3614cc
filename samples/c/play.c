/* Plays the showcase from C: cc play.c $(pkg-config --cflags --libs animkiln) */
#include <animkiln/c_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { most_joints = 256, most_events = 64, most_particles = 4096 };

static void check(AkStatus status) {
  if (status == ak_ok) return;
  fprintf(stderr, "%s\n", ak_last_error());
  exit(1);
}

/* FNV-1a, to show that every language gets the same bits. */
static unsigned digest(const void* data, size_t size) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const unsigned char*)data)[i]) * 16777619U;
  return hash;
}

int main(int argc, char** argv) {
  static AkMatrix joints[most_joints];
  static AkEvent events[most_events];
  static AkParticle particles[most_particles];
  AkBundle bundle;
  AkWorld world;
  AkEntity scene, hero;
  AkPlayOptions fade;
  AkIkGoal look;

  check(ak_open_bundle(argc > 1 ? argv[1] : "showcase.akb", &bundle));
  check(ak_create_world(NULL, &world));
  check(ak_spawn_scene(world, bundle, "showcase", NULL, NULL, 0, &scene));
  check(ak_spawn_model(world, bundle, "hero", NULL, &hero));
  check(ak_play(world, hero, bundle, "move", NULL));
  check(ak_set_parameter(world, hero, "speed", 2));

  check(ak_play_options_defaults(&fade, sizeof fade));
  fade.fade = 0.5;
  check(ak_play_layer(world, hero, 0, bundle, "wave", NULL, &fade));

  check(ak_ik_goal_defaults(&look, sizeof look));
  look.kind = ak_ik_look_at;
  look.joints[0] = "head";
  check(ak_find_entity(world, scene, "wisp", &look.target_entity));
  check(ak_add_ik(world, hero, &look, NULL));

  for (int frame = 1; frame <= 120; ++frame) {
    size_t count = 0, alive = 0;
    check(ak_update(world, 1.0 / 60));
    check(ak_events(world, events, sizeof events[0], most_events, &count));
    for (size_t i = 0; i < count; ++i)
      printf("%d %.*s\n", frame, (int)events[i].name.size, events[i].name.data);
    if (frame % 20 != 0) continue;
    check(ak_joint_matrices(world, &hero, 1, joints, most_joints, &count));
    check(ak_fill_particles(world, NULL, particles, most_particles, &alive));
    printf("%d pose %08x particles %08x\n", frame, digest(joints, count * sizeof joints[0]),
           digest(particles, alive * sizeof particles[0]));
  }
  check(ak_destroy_world(world));
  check(ak_close_bundle(bundle));
  return 0;
}
