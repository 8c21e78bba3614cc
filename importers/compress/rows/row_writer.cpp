#include "importers/compress/rows/row_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <mutex>
#include <utility>

#include "runtime/src/pose/activity.h"

namespace animkiln::importers {
namespace {

using detail::octet_joints;
using detail::RotationFormat;
using detail::TrackKind;

/// A difference holds its scale less that of the rest pose.
const source::Transform no_change{{0, 0, 0}, {1, 0, 0, 0}, {0, 0, 0}};

constexpr std::size_t flag_of(std::size_t joint, TrackKind kind) {
  return 3 * joint + static_cast<std::size_t>(kind);
}

glm::dquat nearer_to(const glm::dquat& other, const glm::dquat& q) {
  return glm::dot(other, q) < 0 ? -q : q;
}

double component_of(const source::Transform& joint, TrackKind kind, int index) {
  const glm::dquat& q = joint.rotation;
  if (kind == TrackKind::rotation) return glm::dvec4(q.x, q.y, q.z, q.w)[index];
  return (kind == TrackKind::position ? joint.position : joint.scale)[index];
}

std::size_t aligned(std::size_t offset) {
  return (offset + detail::track_alignment - 1) / detail::track_alignment * detail::track_alignment;
}

}  // namespace

RowWriter::RowWriter(const Rig& rig, std::span<const RowSpan> plan, double noise,
                     const ForEach& for_each)
    : rig_(rig),
      plan_(plan),
      for_each_(for_each),
      tracks_(rig.layout),
      first_(change_at(0)),
      varies_(3 * rig.layout.joints + rig.layout.morphs) {
  const std::vector<glm::dmat4> rest = source::model_matrices(rig.model, rig.rest);
  double reach = 0;
  for (std::size_t j = 0; j < rest.size(); ++j) {
    const Rig::Joint& joint = rig.joints[j];
    reach = std::max(reach, glm::distance(rest[j][3], rest[joint.farthest][3]) +
                                joint.shell[0] * glm::length(rest[j][0]));
    const glm::dmat3 space(joint.parent < 0 ? glm::dmat4(1) : rest[joint.parent]);
    position_noise_.push_back(
        noise / std::max({length(space[0]), length(space[1]), length(space[2]), 1e-9}));
  }
  angle_noise_ = noise / std::max(reach, 1e-9);

  std::mutex mutex;
  for_each(plan.size(), [&](std::size_t index) {
    Flags own(varies_.size());
    for (std::size_t row = 0; row <= plan[index].lines; ++row)
      mark_differences(first_, change_at(plan[index].source_time(row)), own);
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < own.size(); ++i) varies_[i] |= own[i];
  });
  leaves_rest_ = varies_;
  mark_differences(first_,
                   {std::vector(rest.size(), no_change), std::vector(rig.layout.morphs, 0.0)},
                   leaves_rest_);
  for (std::size_t j = 0; j < rest.size(); ++j) {
    source::Transform& joint = first_.joints[j];
    if (leaves_rest_[flag_of(j, TrackKind::rotation)] == 0) joint.rotation = no_change.rotation;
    if (leaves_rest_[flag_of(j, TrackKind::position)] == 0) joint.position = no_change.position;
    if (leaves_rest_[flag_of(j, TrackKind::scale)] == 0) joint.scale = no_change.scale;
  }
}

source::Pose RowWriter::change_at(double time) const {
  source::Pose pose = rig_.rest;
  rig_.clip.sample(time, pose);
  for (std::size_t j = 0; j < pose.joints.size(); ++j) {
    const source::Transform base = rig_.clip.additive ? source::Transform{} : rig_.rest.joints[j];
    source::Transform& joint = pose.joints[j];
    joint = {joint.position - base.position,
             nearer_to(no_change.rotation, normalize(inverse(base.rotation) * joint.rotation)),
             joint.scale - base.scale};
  }
  for (std::size_t m = 0; !rig_.clip.additive && m < pose.morphs.size(); ++m)
    pose.morphs[m] -= rig_.rest.morphs[m];
  return pose;
}

void RowWriter::mark_differences(const source::Pose& a, const source::Pose& b, Flags& flags) const {
  for (std::size_t j = 0; j < a.joints.size(); ++j) {
    const source::Transform &from = a.joints[j], &to = b.joints[j];
    const glm::dvec3 unit = rig_.clip.additive ? glm::dvec3(1) : abs(rig_.rest.joints[j].scale);
    if (2 * length(from.rotation - nearer_to(from.rotation, to.rotation)) > angle_noise_)
      flags[flag_of(j, TrackKind::rotation)] = 1;
    if (distance(from.position, to.position) > position_noise_[j])
      flags[flag_of(j, TrackKind::position)] = 1;
    if (any(greaterThan(abs(from.scale - to.scale), unit * angle_noise_)))
      flags[flag_of(j, TrackKind::scale)] = 1;
  }
  for (std::size_t m = 0; m < a.morphs.size(); ++m) {
    if (a.morphs[m] != b.morphs[m]) flags[3 * a.joints.size() + m] = 1;
  }
}

bool RowWriter::any_in_track(const Flags& flags, std::size_t track) const {
  const TrackKind kind = tracks_.kind(track);
  const bool morphs = kind == TrackKind::morphs;
  const std::size_t first = (morphs ? track - tracks_.first_morphs : track / 3) * octet_joints;
  const std::size_t end =
      std::min(first + octet_joints, morphs ? rig_.layout.morphs : rig_.layout.joints);
  for (std::size_t i = first; i < end; ++i) {
    if (flags[morphs ? 3 * rig_.layout.joints + i : flag_of(i, kind)] != 0) return true;
  }
  return false;
}

RowWriter::Layout RowWriter::lay_out(RotationFormat rotations) const {
  Layout layout{{.rotations = rotations}};
  std::size_t end = aligned(sizeof layout.header + tracks_.count * sizeof(detail::TrackPlace));
  std::size_t at_rest[4] = {};  // The tracks of one kind that stay at rest share their bytes.
  for (std::size_t track = 0; track < tracks_.count; ++track) {
    const TrackKind kind = tracks_.kind(track);
    const std::size_t bytes = track_bytes(kind, rotations);
    if (any_in_track(varies_, track)) {
      layout.places.push_back(detail::TrackPlace::in_row(layout.header.row_bytes));
      layout.header.row_bytes += static_cast<std::uint32_t>(bytes);
      continue;
    }
    std::size_t own = 0;
    std::size_t& offset = any_in_track(leaves_rest_, track) ? own : at_rest[static_cast<int>(kind)];
    if (offset == 0) offset = std::exchange(end, end + bytes);
    layout.places.push_back(detail::TrackPlace::constant(offset));
  }
  layout.header.rows_at = static_cast<std::uint32_t>(end);
  for (const RowSpan& rows : plan_)
    layout.header.row_count += static_cast<std::uint32_t>(rows.lines + 1);
  return layout;
}

std::size_t RowWriter::size(RotationFormat rotations) const {
  const detail::RowsHeader header = lay_out(rotations).header;
  return header.rows_at + std::size_t{header.row_bytes} * header.row_count;
}

source::Pose RowWriter::row_at(double time, const source::Pose& before) const {
  source::Pose row = change_at(time);
  for (std::size_t j = 0; j < row.joints.size(); ++j) {
    source::Transform& joint = row.joints[j];
    const source::Transform& still = first_.joints[j];
    joint = {varies_[flag_of(j, TrackKind::position)] != 0 ? joint.position : still.position,
             varies_[flag_of(j, TrackKind::rotation)] != 0
                 ? nearer_to(before.joints[j].rotation, joint.rotation)
                 : still.rotation,
             varies_[flag_of(j, TrackKind::scale)] != 0 ? joint.scale : still.scale};
  }
  return row;
}

/// Parents first, so that each joint that turns can undo the rounding of those above it.
void RowWriter::round_rotations(source::Pose& row) const {
  std::vector<glm::dquat> errors(row.joints.size());  // In each joint's own space.
  for (std::size_t j = 0; j < errors.size(); ++j) {
    const int parent = rig_.joints[j].parent;
    const glm::dquat rest = rig_.rest.joints[j].rotation;
    const glm::dquat inherited = parent < 0 ? no_change.rotation : errors[parent];
    glm::dquat& rotation = row.joints[j].rotation;
    const glm::dquat ideal = inverse(rest) * inherited * rest * rotation;
    if (varies_[flag_of(j, TrackKind::rotation)] != 0) rotation = ideal;
    for (int i = 0; i < 4; ++i)
      rotation[i] = std::round(rotation[i] * detail::int16_unit) / detail::int16_unit;
    errors[j] = normalize(inverse(rotation) * ideal);
  }
}

void RowWriter::write_tracks(const Layout& layout, const source::Pose& row, bool varying,
                             std::uint8_t* out) const {
  for (std::size_t track = 0; track < tracks_.count; ++track) {
    if (layout.places[track].varies() != varying) continue;
    const TrackKind kind = tracks_.kind(track);
    std::uint8_t* at = out + layout.places[track].offset();
    for (std::size_t i = 0; i < track_values(kind); ++i) {
      double value = 0;
      if (kind == TrackKind::morphs) {
        const std::size_t morph = (track - tracks_.first_morphs) * octet_joints + i;
        if (morph < row.morphs.size()) value = row.morphs[morph];
      } else {
        const std::size_t j = track / 3 * octet_joints + i % octet_joints;
        value = component_of(j < row.joints.size() ? row.joints[j] : no_change, kind,
                             static_cast<int>(i / octet_joints));
      }
      const float stored = storable(static_cast<float>(value));
      if (holds_floats(kind, layout.header.rotations)) {
        std::memcpy(at + i * sizeof stored, &stored, sizeof stored);
      } else {
        const auto narrow = static_cast<std::int16_t>(std::lround(stored * detail::int16_unit));
        std::memcpy(at + detail::int16_place(i % octet_joints, i / octet_joints) * sizeof narrow,
                    &narrow, sizeof narrow);
      }
    }
  }
}

void RowWriter::write(RotationFormat rotations, EncodedMotion& motion) const {
  const Layout layout = lay_out(rotations);
  motion.codec = schema::ClipCodec::rows;
  motion.data.assign(size(rotations), 0);
  std::uint8_t* data = motion.data.data();
  std::memcpy(data, &layout.header, sizeof layout.header);
  std::ranges::copy(layout.places,
                    reinterpret_cast<detail::TrackPlace*>(data + sizeof layout.header));
  write_tracks(layout, first_, false, data);

  motion.blocks.clear();
  std::uint32_t first_row = 0;
  for (const auto& [span, lines] : plan_) {
    const double rate =
        span.end > span.start ? static_cast<double>(lines) / (span.end - span.start) : 0;
    motion.blocks.emplace_back(span.start, storable(static_cast<float>(rate)), first_row);
    first_row += static_cast<std::uint32_t>(lines + 1);
  }
  for_each_(plan_.size(), [&](std::size_t index) {
    source::Pose row = first_;
    for (std::size_t i = 0; i <= plan_[index].lines; ++i) {
      row = row_at(plan_[index].source_time(i), row);
      if (rotations == RotationFormat::int16) round_rotations(row);
      const std::size_t number = motion.blocks[index].offset() + i;
      write_tracks(layout, row, true,
                   data + layout.header.rows_at + number * layout.header.row_bytes);
    }
  });

  detail::Activity activity;
  for (std::size_t flag = 0; flag < 3 * rig_.layout.joints; ++flag) {
    constexpr detail::Component parts[] = {detail::rotation_x, detail::position_x, detail::scale_x};
    if (leaves_rest_[flag] != 0)
      activity.add_channel(detail::channel_of(flag / 3, parts[flag % 3]));
  }
  motion.activity = std::bit_cast<schema::Activity>(activity);
}

}  // namespace animkiln::importers
