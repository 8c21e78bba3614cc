#include "tests/bench/peer.h"

#ifndef ANIMKILN_HAS_OZZ

namespace animkiln::bench {

std::unique_ptr<Peer> ozz_peer(const Subject& /*subject*/) { return nullptr; }

}  // namespace animkiln::bench

#else

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <deque>
#include <stdexcept>

#pragma GCC diagnostic ignored "-Wignored-attributes"

namespace animkiln::bench {
namespace {

namespace offline = ozz::animation::offline;
using ozz::make_span;
using ozz::animation::SamplingJob;
using ozz::math::Float4x4;
using Locals = std::vector<ozz::math::SoaTransform>;

/// Seconds between the frames that ozz can seek to. They speed up random times and slow nothing
/// but loading, so it gets them only there.
constexpr float seek_interval = 0.25F;

void require(bool ok) {
  if (!ok) throw std::runtime_error("ozz-animation refused the model");
}

ozz::math::Transform to_ozz(const Transform& t) {
  return {{t.position.x, t.position.y, t.position.z},
          {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
          {t.scale.x, t.scale.y, t.scale.z}};
}

void add_joints(const Model& model, std::size_t first, std::size_t end,
                offline::RawSkeleton::Joint::Children& out) {
  for (std::size_t joint = first; joint < end; joint = model.subtree_ends()[joint]) {
    auto& added = out.emplace_back();
    added.name = model.joint_name(joint);
    added.transform = to_ozz(model.rest(joint));
    add_joints(model, joint + 1, model.subtree_ends()[joint], added.children);
  }
}

class OzzPeer final : public Peer {
 public:
  explicit OzzPeer(const Subject& subject)
      : subject_(subject), joints_(subject.model.joint_count()) {
    offline::RawSkeleton raw;
    add_joints(subject.model, 0, joints_, raw.roots);
    skeleton_ = offline::SkeletonBuilder()(raw);
    require(skeleton_ != nullptr);
    for (Locals& locals : locals_) locals.resize(skeleton_->num_soa_joints());
  }

  Side sample(const std::vector<ClipTime>& samples, bool in_order) override {
    build(in_order ? 0 : seek_interval, subject_.clips.size(), 1);
    return {[this, samples] {
              for (const ClipTime& at : samples) pose_at(at, contexts_[at.clip], locals_[0]);
            },
            [this] {
              compose(locals_[0], 0);
              return last_positions();
            }};
  }

  Side crowd(const std::vector<Pair>& members) override {
    build(0, 2 * members.size(), members.size());
    members_ = members;
    return {[this] { update(); }, [this] { return last_positions(); }};
  }

  Side skin(const Mesh& mesh, const std::vector<Matrix>& matrices) override {
    for (const Matrix& matrix : matrices) {
      Float4x4& columns = matrices_.emplace_back();
      for (int i = 0; i < 4; ++i) {
        const Vec3 c = matrix.column(i);
        columns.cols[i] = ozz::math::simd_float4::Load(c.x, c.y, c.z, i == 3 ? 1 : 0);
      }
    }
    const std::size_t count = mesh.vertex_count();
    points_.resize(count);
    normals_.resize(count);
    // It works a vertex's last weight out from the others.
    for (std::size_t i = 0; i < 4 * count; ++i) {
      if (i % 4 != 3) weights_.push_back(mesh.weights()[i]);
    }
    ozz::geometry::SkinningJob job;
    job.vertex_count = static_cast<int>(count);
    job.influences_count = 4;
    job.joint_matrices = make_span(matrices_);
    job.joint_indices = {mesh.bones().data(), 4 * count};
    job.joint_indices_stride = 4 * sizeof(std::uint16_t);
    job.joint_weights = make_span(weights_);
    job.in_positions = {&mesh.positions()[0].x, 3 * count};
    job.in_normals = {&mesh.normals()[0].x, 3 * count};
    job.out_positions = {&points_[0].x, 3 * count};
    job.out_normals = {&normals_[0].x, 3 * count};
    job.joint_weights_stride = job.in_positions_stride = job.in_normals_stride = sizeof(Vec3);
    job.out_positions_stride = job.out_normals_stride = sizeof(Vec3);
    return {[job] { require(job.Run()); }, [this] { return points_; }};
  }

  Side open(const std::string& path) override {
    build(0, 0, 0);
    {
      ozz::io::File file(path.c_str(), "wb");
      ozz::io::OArchive archive(&file);
      archive << *skeleton_;
      for (const auto& animation : animations_) archive << *animation;
    }
    return {[path, count = animations_.size()] {
      ozz::io::File file(path.c_str(), "rb");
      ozz::io::IArchive archive(&file);
      ozz::animation::Skeleton skeleton;
      std::vector<ozz::animation::Animation> animations(count);
      archive >> skeleton;
      for (auto& animation : animations) archive >> animation;
      require(animations.back().duration() > 0);
    }};
  }

 private:
  /// Its optimizer gets our own tolerance, 0.1 mm at 3 cm.
  void build(float iframe_interval, std::size_t contexts, std::size_t characters) {
    offline::AnimationOptimizer optimizer;
    optimizer.setting = {1e-4F, 0.03F};
    for (std::size_t clip = 0; clip < subject_.clips.size(); ++clip) {
      offline::RawAnimation optimized;
      require(optimizer(raw_animation(clip), *skeleton_, &optimized));
      animations_.push_back(offline::AnimationBuilder{iframe_interval}(optimized));
      require(animations_.back() != nullptr);
    }
    for (std::size_t i = 0; i < contexts; ++i) contexts_.emplace_back(static_cast<int>(joints_));
    matrices_.resize(characters * joints_);
  }

  offline::RawAnimation raw_animation(std::size_t clip) const {
    const std::vector<std::vector<Transform> > frames = source_frames(subject_, clip);
    offline::RawAnimation raw;
    raw.duration = static_cast<float>(subject_.clips[clip].duration());
    raw.tracks.resize(joints_);
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
      const float time =
          raw.duration * (static_cast<float>(frame) / static_cast<float>(frames.size() - 1));
      for (std::size_t joint = 0; joint < joints_; ++joint) {
        const ozz::math::Transform key = to_ozz(frames[frame][joint]);
        raw.tracks[joint].translations.push_back({time, key.translation});
        raw.tracks[joint].rotations.push_back({time, key.rotation});
        raw.tracks[joint].scales.push_back({time, key.scale});
      }
    }
    return raw;
  }

  void pose_at(ClipTime at, SamplingJob::Context& context, Locals& out) const {
    SamplingJob job;
    job.animation = animations_[at.clip].get();
    job.context = &context;
    job.ratio = static_cast<float>(at.time) / job.animation->duration();
    job.output = make_span(out);
    require(job.Run());
  }

  void compose(const Locals& locals, std::size_t character) {
    ozz::animation::LocalToModelJob job;
    job.skeleton = skeleton_.get();
    job.input = make_span(locals);
    job.output = {&matrices_[character * joints_], joints_};
    require(job.Run());
  }

  void update() {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      ozz::animation::BlendingJob::Layer layers[2];
      for (int side = 0; side < 2; ++side) {
        ClipTime& at = members_[i].sides[side];
        at.time = advanced(at.time, subject_.clips[at.clip].duration());
        pose_at(at, contexts_[2 * i + side], locals_[side]);
        layers[side].transform = make_span(locals_[side]);
        layers[side].weight = side == 1 ? members_[i].weight : 1 - members_[i].weight;
      }
      ozz::animation::BlendingJob job;
      job.layers = layers;
      job.rest_pose = skeleton_->joint_rest_poses();
      job.output = make_span(locals_[2]);
      require(job.Run());
      compose(locals_[2], i);
    }
  }

  std::vector<Vec3> last_positions() const {
    std::vector<Vec3> points(joints_);
    for (std::size_t j = 0; j < joints_; ++j) {
      ozz::math::Store3PtrU(matrices_[matrices_.size() - joints_ + j].cols[3], &points[j].x);
    }
    return points;
  }

  Subject subject_;
  std::size_t joints_;
  ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
  std::vector<ozz::unique_ptr<ozz::animation::Animation> > animations_;
  std::deque<SamplingJob::Context> contexts_;
  Locals locals_[3];
  std::vector<Pair> members_;
  std::vector<Float4x4> matrices_;
  std::vector<float> weights_;
  std::vector<Vec3> points_;
  std::vector<Vec3> normals_;
};

}  // namespace

std::unique_ptr<Peer> ozz_peer(const Subject& subject) {
  return std::make_unique<OzzPeer>(subject);
}

}  // namespace animkiln::bench

#endif
