#include <algorithm>

#include "importers/compress/frame_grid.h"
#include "importers/source/model.h"
#include "tests/bench/race.h"

namespace animkiln::bench {
namespace {

using Pose = std::vector<Transform>;

void blend(const Pose& a, const Pose& b, float t, Pose& out) {
  for (std::size_t j = 0; j < a.size(); ++j) {
    out[j] = {lerp(a[j].position, b[j].position, t), nlerp(a[j].rotation, b[j].rotation, t),
              lerp(a[j].scale, b[j].scale, t)};
  }
}

void compose(const Model& model, std::span<const Transform> pose, Matrix* out) {
  for (std::size_t j = 0; j < pose.size(); ++j) {
    const int parent = model.parents()[j];
    out[j] = parent < 0 ? to_matrix(pose[j]) : out[parent] * to_matrix(pose[j]);
  }
}

const source::Clip& source_of(const Subject& subject, std::size_t clip) {
  return *std::ranges::find(subject.source->clips, subject.clips[clip].name(), &source::Clip::name);
}

class PlainPeer final : public Peer {
 public:
  explicit PlainPeer(const Subject& subject)
      : subject_(subject), joints_(subject.model.joint_count()) {
    for (std::size_t clip = 0; clip < subject.clips.size(); ++clip)
      frames_.push_back(source_frames(subject, clip));
    poses_[0] = poses_[1] = frames_[0][0];
  }

  Side sample(const std::vector<ClipTime>& samples, bool /*in_order*/) override {
    return {[this, samples] {
      for (const ClipTime& at : samples) pose_at(at, poses_[0]);
    }};
  }

  std::vector<Vec3> joints_at(ClipTime at) override {
    pose_at(at, poses_[0]);
    return joint_positions(subject_.model, poses_[0]);
  }

  Side crowd(const Crowd& crowd) override {
    crowd_ = crowd;
    if (crowd.skinning) skin_ = subject_.model.skin(0);
    matrices_.resize(crowd.members.size() * joints_);
    bones_.resize(crowd.members.size() * skin_.joints.size());
    const auto run = [this] {
      for (std::size_t i = 0; i < crowd_.members.size(); ++i) {
        for (std::size_t n = std::max<std::size_t>(crowd_.solo_updates, 1); n-- > 0;) update(i);
      }
    };
    return {run, [this] {
              std::vector<Vec3> points = positions(matrices_);
              std::ranges::copy(skinned_joints(skin_, bones_), std::back_inserter(points));
              return points;
            }};
  }

  Side skin(const Mesh& mesh, const std::vector<Matrix>& matrices) override {
    points_.resize(mesh.vertex_count());
    normals_.resize(mesh.vertex_count());
    return {[this, mesh, matrices] { deform(mesh, matrices); }, [this] { return points_; }};
  }

 private:
  void pose_at(ClipTime at, Pose& out) const {
    const std::vector<Pose>& frames = frames_[at.clip];
    const double frame =
        at.time / subject_.clips[at.clip].duration() * static_cast<double>(frames.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(frame), frames.size() - 2);
    blend(frames[before], frames[before + 1],
          static_cast<float>(frame - static_cast<double>(before)), out);
  }

  void update(std::size_t i) {
    Pair& member = crowd_.members[i];
    for (int side = 0; side < 2; ++side) {
      ClipTime& at = member.sides[side];
      at.time = advanced(at.time, subject_.clips[at.clip].duration());
      pose_at(at, poses_[side]);
    }
    blend(poses_[0], poses_[1], member.weight, poses_[0]);
    Matrix* joints = &matrices_[i * joints_];
    compose(subject_.model, poses_[0], joints);
    for (std::size_t bone = 0, count = skin_.joints.size(); bone < count; ++bone)
      bones_[i * count + bone] = joints[skin_.joints[bone]] * skin_.inverse_binds[bone];
  }

  void deform(const Mesh& mesh, const std::vector<Matrix>& matrices) {
    const std::span<const Vec3> points = mesh.positions();
    const std::span<const Vec3> normals = mesh.normals();
    const std::span<const std::uint16_t> bones = mesh.bones();
    const std::span<const float> weights = mesh.weights();
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
      Vec3 point;
      Vec3 normal;
      for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
        point += transform_point(matrices[bones[i]], points[vertex]) * weights[i];
        normal += transform_vector(matrices[bones[i]], normals[vertex]) * weights[i];
      }
      points_[vertex] = point;
      normals_[vertex] = normal;
    }
  }

  Subject subject_;
  std::size_t joints_;
  std::vector<std::vector<Pose>> frames_;
  Pose poses_[2];
  Crowd crowd_;
  Skin skin_;
  std::vector<Matrix> bones_;
  std::vector<Matrix> matrices_;
  std::vector<Vec3> points_;
  std::vector<Vec3> normals_;
};

}  // namespace

std::vector<Vec3> joint_positions(const Model& model, std::span<const Transform> pose) {
  std::vector<Matrix> matrices(pose.size());
  compose(model, pose, matrices.data());
  return positions(matrices);
}

Pose source_pose(const Subject& subject, ClipTime at) {
  source::Pose pose = source::rest_pose(*subject.source);
  source_of(subject, at.clip).sample(at.time, pose);
  Pose joints;
  for (const source::Transform& joint : pose.joints) joints.push_back(to_runtime(joint));
  return joints;
}

std::vector<Pose> source_frames(const Subject& subject, std::size_t clip) {
  const double duration = subject.clips[clip].duration();
  const double rate =
      subject.clips[clip].rate() * importers::keys_a_frame(source_of(subject, clip));
  const long last = std::max(1L, std::lround(duration * rate));
  std::vector<Pose> frames(last + 1);
  for (long frame = 0; frame <= last; ++frame) {
    frames[frame] = source_pose(
        subject, {clip, duration * static_cast<double>(frame) / static_cast<double>(last)});
  }
  return frames;
}

std::unique_ptr<Peer> plain_peer(const Subject& subject) {
  return std::make_unique<PlainPeer>(subject);
}

}  // namespace animkiln::bench
