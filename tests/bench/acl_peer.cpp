#include "tests/bench/peer.h"

#ifndef ANIMKILN_HAS_ACL

namespace animkiln::bench {

std::unique_ptr<Peer> acl_peer(const Subject& /*subject*/) { return nullptr; }

}  // namespace animkiln::bench

#else

#include <acl/compression/compress.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <deque>
#include <stdexcept>

namespace animkiln::bench {
namespace {

/// ACL leaves out what stays at rest, and this writes that from the rest pose.
struct PoseWriter : acl::track_writer {
  using Mode = acl::default_sub_track_mode;
  static constexpr Mode get_default_rotation_mode() { return Mode::variable; }
  static constexpr Mode get_default_translation_mode() { return Mode::variable; }
  static constexpr Mode get_default_scale_mode() { return Mode::variable; }

  rtm::quatf get_variable_default_rotation(std::uint32_t j) const { return rest[j].rotation; }
  rtm::vector4f get_variable_default_translation(std::uint32_t j) const {
    return rest[j].translation;
  }
  rtm::vector4f get_variable_default_scale(std::uint32_t j) const { return rest[j].scale; }
  void write_rotation(std::uint32_t j, rtm::quatf value) const { pose[j].rotation = value; }
  void write_translation(std::uint32_t j, rtm::vector4f value) const {
    pose[j].translation = value;
  }
  void write_scale(std::uint32_t j, rtm::vector4f value) const { pose[j].scale = value; }

  const rtm::qvvf* rest = nullptr;
  rtm::qvvf* pose = nullptr;
};

rtm::qvvf to_rtm(const Transform& t) {
  return rtm::qvv_set(rtm::quat_normalize(rtm::quat_load(&t.rotation.x)),
                      rtm::vector_load3(&t.position.x), rtm::vector_load3(&t.scale.x));
}

class AclPeer final : public Peer {
 public:
  explicit AclPeer(const Subject& subject) : subject_(subject), pose_(subject.model.joint_count()) {
    for (std::size_t j = 0; j < pose_.size(); ++j) rest_.push_back(to_rtm(subject.model.rest(j)));
  }
  ~AclPeer() override {
    for (acl::compressed_tracks* clip : clips_) allocator_.deallocate(clip, clip->get_size());
  }

  Side sample(const std::vector<ClipTime>& samples, bool /*in_order*/) override {
    build();
    return {[this, samples] {
      for (const ClipTime& at : samples) pose_at(at);
    }};
  }

  std::vector<Vec3> joints_at(ClipTime at) override {
    pose_at(at);
    std::vector<Transform> pose(pose_.size());
    for (std::size_t j = 0; j < pose.size(); ++j) {
      rtm::quat_store(pose_[j].rotation, &pose[j].rotation.x);
      rtm::vector_store3(pose_[j].translation, &pose[j].position.x);
      rtm::vector_store3(pose_[j].scale, &pose[j].scale.x);
    }
    return joint_positions(subject_.model, pose);
  }

  std::size_t clip_bytes() override {
    build();
    std::size_t bytes = 0;
    for (const acl::compressed_tracks* clip : clips_) bytes += clip->get_size();
    return bytes;
  }

 private:
  /// Its default settings, with our own tolerance, 0.1 mm at 3 cm, and the rest pose as defaults.
  void build() {
    const auto joints = static_cast<std::uint32_t>(rest_.size());
    for (std::size_t clip = 0; clip < subject_.clips.size(); ++clip) {
      const std::vector<std::vector<Transform> > frames = source_frames(subject_, clip);
      const auto count = static_cast<std::uint32_t>(frames.size());
      const auto rate = static_cast<float>((count - 1) / subject_.clips[clip].duration());
      acl::track_array_qvvf tracks(allocator_, joints);
      for (std::uint32_t j = 0; j < joints; ++j) {
        acl::track_desc_transformf desc;
        desc.default_value = rest_[j];
        desc.output_index = j;
        desc.parent_index = static_cast<std::uint32_t>(subject_.model.parents()[j]);
        desc.precision = 1e-4F;
        desc.shell_distance = 0.03F;
        tracks[j] = acl::track_qvvf::make_reserve(desc, allocator_, count, rate);
        for (std::uint32_t frame = 0; frame < count; ++frame)
          tracks[j][frame] = to_rtm(frames[frame][j]);
      }
      acl::qvvf_transform_error_metric metric;
      acl::compression_settings settings = acl::get_default_compression_settings();
      settings.error_metric = &metric;
      acl::output_stats stats;
      acl::compressed_tracks* compressed = nullptr;
      if (compress_track_list(allocator_, tracks, settings, compressed, stats).any())
        throw std::runtime_error("ACL refused the model");
      clips_.push_back(compressed);
      contexts_.emplace_back().initialize(*compressed);
    }
  }

  void pose_at(ClipTime at) {
    PoseWriter writer;
    writer.rest = rest_.data();
    writer.pose = pose_.data();
    contexts_[at.clip].seek(static_cast<float>(at.time), acl::sample_rounding_policy::none);
    contexts_[at.clip].decompress_tracks(writer);
  }

  Subject subject_;
  acl::ansi_allocator allocator_;
  std::vector<rtm::qvvf> rest_;
  std::vector<rtm::qvvf> pose_;
  std::vector<acl::compressed_tracks*> clips_;
  std::deque<acl::decompression_context<acl::default_transform_decompression_settings> > contexts_;
};

}  // namespace

std::unique_ptr<Peer> acl_peer(const Subject& subject) {
  return std::make_unique<AclPeer>(subject);
}

}  // namespace animkiln::bench

#endif
