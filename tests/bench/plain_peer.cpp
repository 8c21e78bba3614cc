#include <algorithm>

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
            },
            [this] {
              matrices_.resize(joints_);
              compose(poses_[0], matrices_.data());
              return positions(matrices_);
            }};
  }

  Side crowd(const std::vector<Pair>& members) override {
    members_ = members;
    matrices_.resize(members.size() * joints_);
    return {[this] { update(); }, [this] { return positions(std::span(matrices_).last(joints_)); }};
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

  void compose(const Pose& pose, Matrix* out) const {
    for (std::size_t j = 0; j < joints_; ++j) {
      const int parent = subject_.model.parents()[j];
      out[j] = parent < 0 ? to_matrix(pose[j]) : out[parent] * to_matrix(pose[j]);
    }
  }

  void update() {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      for (int side = 0; side < 2; ++side) {
        ClipTime& at = members_[i].sides[side];
        at.time = advanced(at.time, subject_.clips[at.clip].duration());
        pose_at(at, poses_[side]);
      }
      blend(poses_[0], poses_[1], members_[i].weight, poses_[0]);
      compose(poses_[0], &matrices_[i * joints_]);
    }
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
  std::vector<Pair> members_;
  std::vector<Matrix> matrices_;
  std::vector<Vec3> points_;
  std::vector<Vec3> normals_;
};

}  // namespace

std::vector<Pose> source_frames(const Subject& subject, std::size_t index) {
  const Clip& baked = subject.clips[index];
  const std::vector<source::Clip>& clips = subject.source->clips;
  const source::Clip& clip = *std::find_if(clips.begin(), clips.end(),
                                           [&](const auto& c) { return c.name == baked.name(); });
  const long last = std::max(1L, std::lround(clip.duration * baked.rate()));
  std::vector<Pose> frames(last + 1);
  source::Pose pose = source::rest_pose(*subject.source);
  for (long frame = 0; frame <= last; ++frame) {
    clip.sample(clip.duration * static_cast<double>(frame) / static_cast<double>(last), pose);
    for (const source::Transform& joint : pose.joints) frames[frame].push_back(to_runtime(joint));
  }
  return frames;
}

std::unique_ptr<Peer> plain_peer(const Subject& subject) {
  return std::make_unique<PlainPeer>(subject);
}

}  // namespace animkiln::bench
