// A game that only plays characters.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>

int main(int argc, char** argv) {
  using namespace animkiln;
  if (argc != 2) return 2;
  const Bundle bundle = *Bundle::open(argv[1]);
  World world;
  const Entity entity = spawn_model(world, *bundle.model("wide"));
  const Matrix at_rest = joint_matrices(world, entity).back();
  auto& animator = world.get<Animator>(entity);
  if (!animator.play(*bundle.clip("whirl"), {.fade = 0.2})) return 1;
  animator.set("speed", 1);
  world.update(0.4);
  return joint_matrices(world, entity).back() != at_rest ? 0 : 1;
}
