#include "tests/bench/race.h"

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
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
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

Float4x4 to_ozz(const Matrix& matrix) {
  Float4x4 columns;
  for (int i = 0; i < 4; ++i) {
    const Vec3 c = matrix.column(i);
    columns.cols[i] = ozz::math::simd_float4::Load(c.x, c.y, c.z, i == 3 ? 1 : 0);
  }
  return columns;
}

std::vector<Matrix> from_ozz(std::span<const Float4x4> matrices) {
  std::vector<Matrix> rows(matrices.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Float4x4 turned = Transpose(matrices[i]);
    for (int row = 0; row < 3; ++row) ozz::math::StorePtrU(turned.cols[row], rows[i].rows[row]);
  }
  return rows;
}

void turn_joint(std::size_t joint, const ozz::math::SimdQuaternion& turn, Locals& locals) {
  ozz::math::SimdQuaternion four[4];
  ozz::math::SimdFloat4* soa = &locals[joint / 4].rotation.x;
  ozz::math::Transpose4x4(soa, &four->xyzw);
  four[joint % 4] = four[joint % 4] * turn;
  ozz::math::Transpose4x4(&four->xyzw, soa);
}

void reach(const Leg& leg, Vec3 target, Vec3 pole, const Float4x4* joints, Locals& locals) {
  namespace math = ozz::math;
  const Float4x4 &hip = joints[leg[0]], &knee = joints[leg[1]], &ankle = joints[leg[2]];
  ozz::animation::IKTwoBoneJob job;
  job.start_joint = &hip;
  job.mid_joint = &knee;
  job.end_joint = &ankle;
  job.target = math::simd_float4::Load3PtrU(&target.x);
  job.pole_vector = math::simd_float4::Load3PtrU(&pole.x) - hip.cols[3];
  // A game knows its knee's hinge. Any model's is found from the way that it is bent.
  const math::SimdFloat4 hinge =
      math::Cross3(ankle.cols[3] - knee.cols[3], knee.cols[3] - hip.cols[3]);
  job.mid_axis =
      math::NormalizeSafe3(TransformVector(Transpose(knee), hinge), math::simd_float4::x_axis());
  math::SimdQuaternion turns[2];
  job.start_joint_correction = &turns[0];
  job.mid_joint_correction = &turns[1];
  require(job.Run());
  for (int i = 0; i < 2; ++i) turn_joint(leg[i], turns[i], locals);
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
    skeleton_ = make_skeleton();
    for (Locals& locals : locals_) locals.resize(skeleton_->num_soa_joints());
  }

  Side sample(const std::vector<ClipTime>& samples, bool in_order) override {
    build(in_order ? 0 : seek_interval, subject_.clips.size(), 1);
    return {[this, samples] {
      for (const ClipTime& at : samples)
        pose_at(*animations_[at.clip], at.time, contexts_[at.clip], locals_[0]);
    }};
  }

  std::vector<Vec3> joints_at(ClipTime at) override {
    SamplingJob::Context context(static_cast<int>(joints_));
    std::vector<Float4x4> joints(joints_);
    pose_at(*animations_[at.clip], at.time, context, locals_[0]);
    compose(*skeleton_, locals_[0], joints.data());
    return positions(from_ozz(joints));
  }

  Side crowd(const Crowd& crowd) override {
    const std::size_t count = crowd.members.size();
    build(0, 2 * count, count);
    crowd_ = crowd;
    for (const Pair& member : crowd.members) {
      if (!crowd.own_models) break;
      own_skeletons_.push_back(make_skeleton());
      for (const ClipTime& at : member.sides) own_animations_.push_back(make_animation(at.clip, 0));
    }
    if (crowd.skinning) skin_ = subject_.model.skin(0);
    for (const Matrix& matrix : skin_.inverse_binds) inverse_binds_.push_back(to_ozz(matrix));
    bones_.resize(count * inverse_binds_.size());
    const auto run = [this] {
      for (std::size_t i = 0; i < crowd_.members.size(); ++i) {
        for (std::size_t n = std::max<std::size_t>(crowd_.solo_updates, 1); n-- > 0;) update(i);
      }
    };
    return {run, [this] {
              std::vector<Vec3> points = positions(from_ozz(matrices_));
              std::ranges::copy(skinned_joints(skin_, from_ozz(bones_)),
                                std::back_inserter(points));
              return points;
            }};
  }

  Side troupe(const Troupe& troupe) override {
    build(0, most_layers * troupe.members.size(), troupe.members.size());
    troupe_ = troupe;
    places_.resize(troupe.members.size());
    std::vector<float> padded(troupe.mask.begin(), troupe.mask.end());
    padded.resize(4 * locals_[0].size());
    for (std::size_t j = 0; j < padded.size(); j += 4) {
      const auto weights = ozz::math::simd_float4::LoadPtrU(&padded[j]) *
                           ozz::math::simd_float4::Load1(troupe.layer_weight);
      masks_[1].push_back(weights);
      masks_[0].push_back(ozz::math::simd_float4::one() - weights);
    }
    const auto run = [this] {
      for (std::size_t i = 0; i < troupe_.members.size(); ++i) update_rigged(i);
    };
    return {run, [this] { return positions(from_ozz(matrices_)); }};
  }

  std::size_t clip_bytes() override {
    build(0, 0, 0);
    std::size_t bytes = 0;
    for (const auto& animation : animations_) bytes += animation->size();
    return bytes;
  }

  Side skin(const Mesh& mesh, const std::vector<Matrix>& matrices) override {
    for (const Matrix& matrix : matrices) matrices_.push_back(to_ozz(matrix));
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
  using Animation = ozz::animation::Animation;
  using Skeleton = ozz::animation::Skeleton;
  using Layer = ozz::animation::BlendingJob::Layer;

  /// The five clips of a troupe's blend, and its layer.
  static constexpr std::size_t most_layers = 6;

  ozz::unique_ptr<Skeleton> make_skeleton() const {
    offline::RawSkeleton raw;
    add_joints(subject_.model, 0, joints_, raw.roots);
    auto skeleton = offline::SkeletonBuilder()(raw);
    require(skeleton != nullptr);
    return skeleton;
  }

  /// Its optimizer gets our own tolerance, 0.1 mm at 3 cm.
  ozz::unique_ptr<Animation> make_animation(std::size_t clip, float iframe_interval) const {
    offline::AnimationOptimizer optimizer;
    optimizer.setting = {1e-4F, 0.03F};
    offline::RawAnimation optimized;
    require(optimizer(raw_animation(clip), *skeleton_, &optimized));
    auto animation = offline::AnimationBuilder{iframe_interval}(optimized);
    require(animation != nullptr);
    return animation;
  }

  void build(float iframe_interval, std::size_t contexts, std::size_t characters) {
    for (std::size_t clip = 0; clip < subject_.clips.size(); ++clip)
      animations_.push_back(make_animation(clip, iframe_interval));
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

  static void pose_at(const Animation& animation, double time, SamplingJob::Context& context,
                      Locals& out) {
    SamplingJob job;
    job.animation = &animation;
    job.context = &context;
    job.ratio = static_cast<float>(time) / animation.duration();
    job.output = make_span(out);
    require(job.Run());
  }

  static void blend(const Skeleton& skeleton, ozz::span<const Layer> layers, Locals& out) {
    ozz::animation::BlendingJob job;
    job.layers = layers;
    job.rest_pose = skeleton.joint_rest_poses();
    job.output = make_span(out);
    require(job.Run());
  }

  void compose(const Skeleton& skeleton, const Locals& locals, Float4x4* out,
               int from = Skeleton::kNoParent) const {
    ozz::animation::LocalToModelJob job;
    job.skeleton = &skeleton;
    job.input = make_span(locals);
    job.output = {out, joints_};
    job.from = from;
    require(job.Run());
  }

  void update(std::size_t i) {
    Pair& member = crowd_.members[i];
    const Skeleton& skeleton = crowd_.own_models ? *own_skeletons_[i] : *skeleton_;
    Layer layers[2];
    for (int side = 0; side < 2; ++side) {
      ClipTime& at = member.sides[side];
      at.time = advanced(at.time, subject_.clips[at.clip].duration());
      pose_at(crowd_.own_models ? *own_animations_[2 * i + side] : *animations_[at.clip], at.time,
              contexts_[2 * i + side], locals_[side]);
      layers[side].transform = make_span(locals_[side]);
      layers[side].weight = side == 1 ? member.weight : 1 - member.weight;
    }
    blend(skeleton, layers, locals_[2]);
    Float4x4* joints = &matrices_[i * joints_];
    compose(skeleton, locals_[2], joints);
    for (std::size_t bone = 0, count = inverse_binds_.size(); bone < count; ++bone)
      bones_[i * count + bone] = joints[skin_.joints[bone]] * inverse_binds_[bone];
  }

  /// Root motion is read from our own clips, which costs less than ozz's tracks. It has no events.
  void update_rigged(std::size_t i) {
    Troupe::Member& member = troupe_.members[i];
    double duration = 0;
    for (const auto& [clip, weight] : member.blend)
      duration += subject_.clips[clip].duration() * weight;
    const double before = member.phase;
    member.phase = advanced(before * duration, duration) / duration;

    Layer layers[most_layers];
    std::size_t count = 0;
    for (const auto& [index, weight] : member.blend) {
      const Clip& clip = subject_.clips[index];
      const double time = member.phase * clip.duration();
      places_[i] += (clip.root_motion(time).translation -
                     clip.root_motion(before * clip.duration()).translation) *
                    weight;
      pose_at(*animations_[index], time, contexts_[most_layers * i + count], locals_[count]);
      layers[count].transform = make_span(locals_[count]);
      layers[count++].weight = weight;
    }
    Locals& base = locals_[most_layers - 1];
    blend(*skeleton_, {layers, count}, base);

    ClipTime& at = member.layer;
    at.time = advanced(at.time, subject_.clips[at.clip].duration());
    pose_at(*animations_[at.clip], at.time, contexts_[most_layers * i + count], locals_[0]);
    layers[0] = {1, make_span(base), make_span(masks_[0])};
    layers[1] = {1, make_span(locals_[0]), make_span(masks_[1])};
    blend(*skeleton_, {layers, 2}, locals_[1]);

    Float4x4* joints = &matrices_[i * joints_];
    compose(*skeleton_, locals_[1], joints);
    for (std::size_t leg = 0; leg < 2; ++leg) {
      reach(troupe_.legs[leg], member.targets[leg], member.poles[leg], joints, locals_[1]);
      compose(*skeleton_, locals_[1], joints, static_cast<int>(troupe_.legs[leg][0]));
    }
  }

  Subject subject_;
  std::size_t joints_;
  ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
  std::vector<ozz::unique_ptr<ozz::animation::Animation> > animations_;
  std::deque<SamplingJob::Context> contexts_;
  Locals locals_[most_layers];
  Crowd crowd_;
  std::vector<ozz::unique_ptr<Skeleton> > own_skeletons_;
  std::vector<ozz::unique_ptr<Animation> > own_animations_;
  Skin skin_;
  std::vector<Float4x4> inverse_binds_;
  std::vector<Float4x4> bones_;
  Troupe troupe_;
  std::vector<ozz::math::SimdFloat4> masks_[2];
  std::vector<Vec3> places_;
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
