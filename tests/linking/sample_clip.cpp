// The least that a game can do: open a bundle and sample a clip.
#include <animkiln/bundle.h>
#include <animkiln/pose.h>

#include <vector>

int main(int argc, char** argv) {
  using namespace animkiln;
  if (argc != 2) return 2;
  const Bundle bundle = *Bundle::open(argv[1]);
  const Model model = *bundle.model("wide");
  std::vector<float> values(LocalPose::size_for(model));
  std::vector<Matrix> matrices(model.joint_count());
  const LocalPose pose(model, values);
  return sample_clip(model, *model.clip("whirl"), 0.5, pose) &&
                 model_matrices(model, pose, matrices)
             ? 0
             : 1;
}
