#include "tests/support/rig.h"

#include <algorithm>
#include <utility>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/hash.h"
#include "runtime/src/codec/blocks/format.h"
#include "runtime/src/pose/activity.h"
#include "runtime/src/pose/joint_values.h"
#include "schemas/clip_generated.h"
#include "schemas/model_generated.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using flatbuffers::Offset;

constexpr std::size_t segments = 240;

detail::ChannelLayout layout_of(const TestRig& rig) {
  return {rig.joints.size(), rig.morphs.size()};
}

std::vector<float> rest_values(const TestRig& rig) {
  std::vector<float> values(layout_of(rig).size());
  for (std::size_t joint = 0; detail::channel_of(joint) < layout_of(rig).first_morph(); ++joint) {
    detail::write_joint(values, joint,
                        joint < rig.joints.size() ? rig.joints[joint].rest : Transform{});
  }
  return values;
}

std::uint64_t skeleton_hash(const TestRig& rig) {
  const std::vector<float> rest = rest_values(rig);
  std::uint64_t hash = detail::hash_bytes(std::as_bytes(std::span(rest)));
  for (const RigJoint& joint : rig.joints) hash = hash * 31 + Name(joint.name).hash + joint.parent;
  return hash;
}

EncodedAsset encode_model(const TestRig& rig) {
  const std::size_t count = rig.joints.size();
  flatbuffers::FlatBufferBuilder builder;
  std::vector<Offset<flatbuffers::String>> names(count);
  std::vector<std::uint64_t> hashes(count);
  std::vector<std::int16_t> parents(count);
  std::vector<std::uint16_t> depths(count);
  std::vector<std::uint16_t> ends(count);
  std::vector<std::uint16_t> bones(count);
  std::vector<Matrix> binds(count);
  std::vector<Matrix> inverse_binds(count);
  for (std::size_t j = 0; j < count; ++j) {
    const auto& [name, parent, rest] = rig.joints[j];
    names[j] = builder.CreateString(name);
    hashes[j] = Name(name).hash;
    parents[j] = parent;
    depths[j] = parent < 0 ? 0 : depths[parent] + 1;
    for (int above = j; above >= 0; above = parents[above]) ends[above] = j + 1;
    binds[j] = (parent < 0 ? Matrix{} : binds[parent]) * to_matrix(rest);
    bones[count - 1 - j] = j;
    inverse_binds[count - 1 - j] = inverse(binds[j]);
  }
  std::vector<Offset<flatbuffers::String>> morphs(rig.morphs.size());
  for (std::size_t i = 0; i < morphs.size(); ++i) morphs[i] = builder.CreateString(rig.morphs[i]);
  std::vector<Offset<schema::Mask>> masks(rig.masks.size());
  for (std::size_t i = 0; i < masks.size(); ++i) {
    const auto& [name, weights, more] = rig.masks[i];
    std::vector<float> all = weights;
    all.insert(all.end(), more.begin(), more.end());
    masks[i] =
        schema::CreateMaskDirect(builder, name.c_str(), &weights, more.empty() ? nullptr : &all);
  }
  std::vector<Offset<schema::JointLod>> lods(rig.lods.size());
  for (std::size_t i = 0; i < lods.size(); ++i)
    lods[i] =
        schema::CreateJointLodDirect(builder, rig.lods[i].name.c_str(), &rig.lods[i].animated);
  const std::vector skins{
      schema::CreateSkin(builder, 0, builder.CreateVector(bones),
                         detail::write_structs<schema::Matrix>(builder, inverse_binds))};
  const std::vector<float> rest = rest_values(rig);
  return detail::finish_asset(
      builder,
      schema::CreateModelDirect(builder, skeleton_hash(rig), &names, &hashes, &parents, &depths,
                                &ends, &morphs, &rest, &skins, &masks, nullptr, false, &lods,
                                nullptr, &rig.masked_curves),
      Model::asset_kind);
}

/// Every channel at every knot.
std::vector<std::vector<float>> sample_channels(const TestRig& rig, const RigClip& clip) {
  RigPose base{{}, std::vector<float>(rig.morphs.size())};
  for (const RigJoint& joint : rig.joints)
    base.joints.push_back(clip.additive ? Transform{} : joint.rest);
  std::vector<Quat> last(rig.joints.size());
  std::vector rows(segments + 1, std::vector<float>(layout_of(rig).size()));
  for (std::size_t knot = 0; knot <= segments; ++knot) {
    RigPose pose = base;
    if (clip.motion) clip.motion(clip.duration * knot / segments, pose);
    for (std::size_t j = 0; j < pose.joints.size(); ++j) {
      const Transform& from = base.joints[j];
      const Transform& to = pose.joints[j];
      Quat turn = to.rotation == from.rotation ? Quat{} : inverse(from.rotation) * to.rotation;
      if (dot(turn, last[j]) < 0) turn = {-turn.x, -turn.y, -turn.z, -turn.w};
      last[j] = turn;
      const Vec3 p = Vec3{turn.x, turn.y, turn.z} / 2;
      detail::write_joint(rows[knot], j,
                          {to.position - from.position,
                           {p.x, p.y, p.z, dot(p, p) + turn.w - 1},
                           to.scale - from.scale});
    }
    std::copy(pose.morphs.begin(), pose.morphs.end(), &rows[knot][layout_of(rig).first_morph()]);
  }
  return rows;
}

template <class T>
void append(std::vector<std::uint8_t>& bytes, const std::vector<T>& values) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(values.data());
  bytes.insert(bytes.end(), start, start + values.size() * sizeof(T));
}

/// One part of a block, with these channels in the linear stream at the greatest width.
void append_part(std::vector<std::uint8_t>& bytes, const std::vector<std::vector<float>>& rows,
                 const std::vector<std::uint16_t>& channels, bool more_parts) {
  constexpr unsigned width = detail::max_knot_bits;
  constexpr int middle = 1 << (width - 1);
  std::vector<detail::KnotFormat> formats(1);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    float largest = 0;
    for (const std::vector<float>& row : rows)
      largest = std::max(largest, std::abs(row[channels[i]]));
    const int exponent = std::max(std::ilogb(largest) + 3 - int{width}, -40);
    formats.push_back(
        {static_cast<std::uint16_t>((formats[i].next_start(i) + width) | (exponent + 40) << 10)});
  }
  std::vector<detail::PartHeader> header{{.more_parts = more_parts}};
  const std::uint16_t row_bytes = (channels.size() * width + 7) / 8;
  header[0].streams[detail::linear_stream] = {static_cast<std::uint8_t>(channels.size()), segments,
                                              row_bytes};
  append(bytes, header);
  if (channels.empty()) return;
  append(bytes, channels);
  append(bytes, formats);
  append(bytes, std::vector<detail::KnotBase>(channels.size(), {-middle / 4096 * 4 + 3}));
  for (const std::vector<float>& row : rows) {
    std::vector<std::uint8_t> packed(row_bytes);
    for (std::size_t i = 0; i < channels.size(); ++i) {
      const long value = std::lround(row[channels[i]] / formats[i + 1].step()) + middle;
      for (std::size_t bit = i * width; bit < (i + 1) * width; ++bit) {
        packed[bit / 8] |= (value >> (bit - i * width) & 1) << bit % 8;
      }
    }
    append(bytes, packed);
  }
}

/// Channels that never change are stored as they are, in a part of their own.
void append_constants(std::vector<std::uint8_t>& bytes, const std::vector<float>& row,
                      const std::vector<std::uint16_t>& channels) {
  append(bytes, std::vector<detail::PartHeader>{
                    {.constants = static_cast<std::uint8_t>(channels.size()), .more_parts = 1}});
  append(bytes, channels);
  for (const std::uint16_t channel : channels) append(bytes, std::vector{row[channel]});
}

std::vector<std::uint8_t> encode_block(const std::vector<std::vector<float>>& rows,
                                       detail::Activity& activity) {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint16_t> moving;
  std::vector<std::uint16_t> still;
  for (std::size_t channel = 0; channel < rows[0].size(); ++channel) {
    const auto differs = [&](const std::vector<float>& row) {
      return row[channel] != rows[0][channel];
    };
    if (std::any_of(rows.begin(), rows.end(), differs)) {
      moving.push_back(channel);
    } else if (rows[0][channel] != 0) {
      still.push_back(channel);
    } else {
      continue;
    }
    activity.add_channel(channel);
    if (moving.size() == detail::max_part_channels)
      append_part(bytes, rows, std::exchange(moving, {}), true);
    if (still.size() == detail::max_part_channels)
      append_constants(bytes, rows[0], std::exchange(still, {}));
  }
  append_constants(bytes, rows[0], still);
  append_part(bytes, rows, moving, false);
  return bytes;
}

EncodedAsset encode_clip(const TestRig& rig, const RigClip& clip) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<Offset<schema::Event>> events(clip.events.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto& [time, name, value, text] = clip.events[i];
    events[i] = schema::CreateEventDirect(builder, time, std::string(name).c_str(), value,
                                          std::string(text).c_str());
  }
  std::vector<Offset<schema::Event>> markers;
  markers.reserve(clip.markers.size());
  for (const ClipEvent& marker : clip.markers)
    markers.push_back(
        schema::CreateEventDirect(builder, marker.time, std::string(marker.name).c_str()));
  std::vector<Offset<schema::Window>> windows;
  windows.reserve(clip.windows.size());
  for (const auto& [name, start, end] : clip.windows)
    windows.push_back(schema::CreateWindowDirect(builder, std::string(name).c_str(), start, end));
  std::vector<Offset<schema::ClipCurve>> curves;
  for (const auto& [name, ends] : clip.curves) {
    const std::vector<schema::FloatKey> keys{{0, ends.x},
                                             {static_cast<float>(clip.duration), ends.y}};
    curves.push_back(schema::CreateClipCurveDirect(builder, name.c_str(), Name(name).hash, &keys));
  }
  std::vector<Offset<schema::Sound>> sounds(clip.sounds.size());
  for (std::size_t i = 0; i < sounds.size(); ++i) {
    const auto& [time, name, gain] = clip.sounds[i];
    sounds[i] = schema::CreateSoundDirect(builder, time, std::string(name).c_str(), gain);
  }
  std::vector<schema::RootKey> root(clip.root_motion.size());
  std::vector<float> heights(root.size());
  bool climbs = false;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const auto& [translation, yaw] = clip.root_motion[i];
    root[i] = {translation.x, translation.z, yaw};
    heights[i] = translation.y;
    climbs = climbs || translation.y != 0;
  }
  const std::vector blocks{schema::Block(0, clip.duration > 0 ? 1 / clip.duration : 0, 0)};
  detail::Activity moving;
  const std::vector<std::uint8_t> data = encode_block(sample_channels(rig, clip), moving);
  const auto activity = std::bit_cast<schema::Activity>(moving);
  return detail::finish_asset(
      builder,
      schema::CreateClipDirect(builder, skeleton_hash(rig), clip.duration, 30, 0, rig.joints.size(),
                               rig.morphs.size(), &blocks, &data, &activity, true,
                               schema::ClipCodec::blocks, static_cast<schema::LoopMode>(clip.loop),
                               clip.additive, &events, &sounds, &root, climbs ? &heights : nullptr,
                               {}, {}, &windows, &markers, &curves, &clip.steps),
      Clip::asset_kind);
}

}  // namespace

void TestRig::add_to(BundleBuilder& builder) const {
  builder.add(name, encode_model(*this));
  for (const RigClip& clip : clips) builder.add(clip.name, encode_clip(*this, clip), name);
}

Bundle TestRig::bundle() const {
  BundleBuilder builder;
  add_to(builder);
  return must(builder.finish("rig.akb"));
}

TestRig stick_figure() {
  return {.joints = {{"root", -1, {}},
                     {"hip", stick::root, {{0, 2, 0}}},
                     {"knee", stick::hip, {{0, -1, 0}}},
                     {"foot", stick::knee, {{0, -1, 0}}},
                     {"spine", stick::hip, {{0, 0.5F, 0}}},
                     {"head", stick::spine, {{0, 0.5F, 0}}},
                     {"hand", stick::spine, {{1, 0, 0}}}},
          .morphs = {"face/smile"},
          .masks = {{"upper", {0, 0, 0, 0, 1, 1, 1}}}};
}

}  // namespace animkiln::test
