#include <animkiln/pose.h>
#include <animkiln/skinning.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>

#include "tests/bench/race.h"

namespace animkiln::bench {
namespace {

struct Posed {
  explicit Posed(const Model& model) : values(LocalPose::size_for(model)), pose(model, values) {}

  std::vector<Matrix> matrices(const Model& model) const {
    std::vector<Matrix> out(model.joint_count());
    model_matrices(model, pose, out);
    return out;
  }

  std::vector<float> values;
  LocalPose pose;
};

Workload sampling(const Subject& subject, const std::vector<ClipTime>& samples, bool in_order) {
  const auto posed = std::make_shared<Posed>(subject.model);
  const Side ours{[=] {
    for (const auto& [clip, time] : samples)
      sample_clip(subject.model, subject.clips[clip], time, posed->pose);
  }};
  // The peers draw straight lines between frames, so only there can they be held to ours.
  const auto check = [&](Peer& peer, const Side& /*side*/) {
    for (std::size_t clip = 0; clip < subject.clips.size(); ++clip) {
      const Clip& baked = subject.clips[clip];
      const double frames = std::max(1.0, std::round(baked.duration() * baked.rate()));
      const double time = baked.duration() * std::floor(frames / 2) / frames;
      sample_clip(subject.model, baked, time, posed->pose);
      const std::vector<Vec3> joints = positions(posed->matrices(subject.model));
      float size = 0;
      for (const Vec3 joint : joints) size = std::max(size, distance(joint, joints[0]));
      require_near(joints, peer.joints_at({clip, time}), 0.002F * size + 0.001F);
    }
  };
  return against_peers(
      subject, "local pose", static_cast<double>(samples.size()), ours,
      [&](Peer& peer) { return peer.sample(samples, in_order); }, check);
}

const WithEachCodec forward("forward", [](const Subject& subject) {
  std::vector<ClipTime> samples;
  for (std::size_t clip = 0; clip < subject.clips.size(); ++clip) {
    for (int frame = 0; frame * frame_time < subject.clips[clip].duration(); ++frame)
      samples.push_back({clip, frame * frame_time});
  }
  return sampling(subject, samples, true);
});

const WithEachCodec random_times("random", [](const Subject& subject) {
  Dice dice;
  std::vector<ClipTime> samples(20'000);
  for (ClipTime& at : samples) at = dice.clip_time(subject);
  return sampling(subject, samples, false);
});

const Registration skinning("skinning", [](const Subject& subject) {
  std::optional<Mesh> largest;
  for (const Asset& asset : subject.bundle.assets(Mesh::asset_kind)) {
    const Mesh mesh = *Mesh::from(asset);
    if (mesh.influences() == 4 && (!largest || mesh.vertex_count() > largest->vertex_count()))
      largest = mesh;
  }
  if (!largest) return Workload{};
  const Mesh mesh = *largest;
  const Posed posed(subject.model);
  sample_clip(subject.model, subject.clips[0], 0.1, posed.pose);
  const Skin skin = subject.model.skin(*mesh.skin());
  std::vector<Matrix> matrices(skin.joints.size());
  skinning_matrices(skin, posed.matrices(subject.model), matrices);

  const auto points = std::make_shared<std::vector<Vec3>>(mesh.vertex_count());
  const auto normals = std::make_shared<std::vector<Vec3>>(mesh.vertex_count());
  const Side ours{[=] { skin_mesh(mesh, matrices, {}, *points, *normals); },
                  [=] { return *points; }};
  return against_peers(
      subject, "vertex", static_cast<double>(mesh.vertex_count()), ours,
      [&](Peer& peer) { return peer.skin(mesh, matrices); },
      [&](Peer& /*peer*/, const Side& side) { require_near(*points, side.result(), 0.001F); });
});

struct TemporaryFiles {
  ~TemporaryFiles() {
    std::remove(ours.c_str());
    std::remove(theirs.c_str());
  }

  std::string ours = (std::filesystem::temp_directory_path() /
                      ("animkiln-bench-" + std::to_string(std::random_device()())))
                         .string();
  std::string theirs = ours + ".peer";
};

const WithEachCodec opening("open", [](const Subject& subject) {
  const auto files = std::make_shared<TemporaryFiles>();
  const std::span<const std::byte> bytes = subject.bundle.bytes();
  std::ofstream(files->ours, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  const Side ours{[=] {
    const Result<Bundle> bundle = Bundle::open(files->ours);
    if (!bundle) throw std::runtime_error(bundle.error().message);
    const Model model = *bundle->model(subject.model.name());
    for (const Clip& clip : subject.clips) {
      if (!model.clip(clip.name())) throw std::runtime_error("a clip is missing");
    }
  }};
  Workload workload = against_peers(
      subject, "model with all its clips", 1, ours,
      [&](Peer& peer) { return peer.open(files->theirs); }, nullptr);
  workload.baseline_is = "reading the file";
  workload.baseline = [=, buffer = std::vector<char>(bytes.size())]() mutable {
    std::ifstream(files->ours, std::ios::binary).read(buffer.data(), std::ssize(buffer));
  };
  return workload;
});

}  // namespace
}  // namespace animkiln::bench
