#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "importers/check/checks.h"
#include "importers/compress/compress.h"

namespace animkiln::importers {
namespace {

enum Part : std::size_t { turn, move, scale, part_count };
/// From one pose to another: a joint's turn as an axis times degrees, its move in metres, and its
/// change of scale as a share of the largest of those two and the rest pose.
using Change = std::array<glm::dvec3, part_count>;
using Amounts = std::array<double, part_count>;
constexpr std::array<const char*, part_count> verbs = {"turns", "moves", "changes scale by"};
constexpr std::array<const char*, part_count> units = {" degrees", " m", ""};
/// For jumps in scale, which are how exporters show and hide things.
constexpr double never = HUGE_VAL;

/// A change that stands out, and by how many times its threshold.
struct Finding {
  double excess = 1;
  double time = 0;
  std::string what;

  explicit operator bool() const { return !what.empty(); }
};

class ClipChecker {
 public:
  ClipChecker(const source::Model& model, const source::Clip& clip, const Proportions& proportions,
              Diagnostics& diagnostics)
      : model_(model),
        clip_(clip),
        proportions_(proportions),
        diagnostics_(diagnostics),
        place_(place_in(clip.file.empty() ? model.file : clip.file, "clip", clip.name)),
        size_(proportions.size > 0 ? proportions.size : 1) {}

  void run() {
    if (!check_length()) return;
    for (int frame = 0; frame <= last_frame_ + 1; ++frame) {
      if (frame <= last_frame_ && !advance_to(frame)) return;
      if (frame >= 2) look_for_jump(frame - 2);
      if (frame >= 3) look_for_spike(frame - 2);
      if (frame >= 4 && frame <= last_frame_) look_for_slight_spike(frame - 2);
      if (frame >= 5 && frame <= last_frame_) look_for_slight_jump(frame - 3);
    }
    if (pop_) {
      diagnostics_.warning(
          "pop", place_, fmt::format("a one-frame pop at {:.3f} s: {}", pop_.time, pop_.what),
          "Look for a stray key there. A jump that is meant should be a step key.");
    }
    if (clip_.loop == LoopMode::loop && last_frame_ > 0) check_seam();
  }

 private:
  bool check_length() {
    if (!(clip_.duration >= 0) || !is_finite(clip_.duration)) {
      diagnostics_.error("not-finite", place_, "its length is negative or not finite",
                         "Fix its key times, and export again.");
      return false;
    }
    rate_ = frame_rate(clip_);
    const double frames = std::ceil(clip_.duration * rate_ - 1e-3);
    if (!(frames <= max_clip_frames)) {
      diagnostics_.error(
          "too-many-frames", place_,
          fmt::format("it has {:.0f} frames ({:g} s at {:g} a second), and the limit "
                      "is {}",
                      frames, clip_.duration, rate_, max_clip_frames),
          "Look for a stray late key, or give the clip a \"range\".");
      return false;
    }
    if (clip_.duration >= 1e9) {
      diagnostics_.error("out-of-range", place_,
                         fmt::format("it lasts {:g} s, and the limit is 1e9 s", clip_.duration),
                         "Check its frame rate, and look for a stray late key.");
      return false;
    }
    const std::size_t tracks = model_.joints.size() + model_.morphs.size();
    if (frames * static_cast<double>(tracks) > max_joint_frames) {
      diagnostics_.error(
          "too-many-frames", place_,
          fmt::format("its {:.0f} frames times {} joints and morph weights make {:.0f}, and the "
                      "limit is {}",
                      frames, tracks, frames * static_cast<double>(tracks), max_joint_frames),
          "Look for a stray late key, give the clip a \"range\", or \"strip\" joints.");
      return false;
    }
    last_frame_ = static_cast<int>(frames);
    return true;
  }

  double time_of(int frame) const { return std::min(frame / rate_, clip_.duration); }

  source::Pose pose_at(int frame) const {
    source::Pose pose = source::rest_pose(model_);
    clip_.sample(time_of(frame), pose);
    return pose;
  }

  /// Samples a frame into the window. False if it is not finite.
  bool advance_to(int frame) {
    source::Pose& pose = window_[frame % window_.size()];
    pose.joints.resize(model_.joints.size());
    pose.morphs.resize(model_.morphs.size());
    clip_.sample(time_of(frame), pose);

    const int errors = diagnostics_.error_count();
    bool finite = true;
    const auto report = [&](const std::string& name, bool was_finite_at_rest) {
      finite = false;
      if (!was_finite_at_rest || diagnostics_.error_count() > errors) return;
      diagnostics_.error("not-finite", place_,
                         fmt::format("\"{}\" is not finite at {:.3f} s", name, time_of(frame)),
                         "Delete or fix the keys there, and export again.");
    };
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
      const source::Joint& joint = model_.joints[i];
      if (!is_finite(pose.joints[i])) report(joint.name, is_finite(joint.rest));
    }
    for (std::size_t i = 0; i < pose.morphs.size(); ++i) {
      const source::Morph& morph = model_.morphs[i];
      if (!is_finite(pose.morphs[i])) report(morph.name, is_finite(morph.rest));
    }
    if (finite && frame > 0) {
      std::vector<Change>& changes = changes_[(frame - 1) % changes_.size()];
      changes.resize(pose.joints.size());
      for (std::size_t i = 0; i < changes.size(); ++i) changes[i] = change(at(frame - 1), pose, i);
    }
    return finite;
  }

  const source::Pose& at(int frame) const { return window_[frame % window_.size()]; }

  Change change(const source::Pose& from, const source::Pose& to, std::size_t joint) const {
    const source::Transform& a = from.joints[joint];
    const source::Transform& b = to.joints[joint];
    const glm::dquat between = b.rotation * glm::conjugate(a.rotation);
    const glm::dvec3 axis(between.x, between.y, between.z);
    const double sine = glm::length(axis);
    const double short_arc = std::copysign(2 * std::atan2(sine, std::abs(between.w)), between.w);
    const glm::dvec3 at_rest =
        glm::max(glm::abs(model_.joints[joint].rest.scale), glm::dvec3(0.01));
    const glm::dvec3 unit = glm::max(glm::max(glm::abs(a.scale), glm::abs(b.scale)), at_rest);
    return {sine > 0 ? axis * glm::degrees(short_arc / sine) : axis,
            (b.position - a.position) * proportions_.parent_scale[joint],
            (b.scale - a.scale) / unit};
  }

  /// From `frame` to the next; nothing outside the clip.
  glm::dvec3 velocity(int frame, std::size_t joint, std::size_t part) const {
    if (frame < 0 || frame >= last_frame_) return glm::dvec3(0);
    return changes_[frame % changes_.size()][joint][part];
  }

  double step(int frame, std::size_t joint, std::size_t part) const {
    return glm::length(velocity(frame, joint, part));
  }

  /// How much the velocity changes at `frame`.
  double swerve(int frame, std::size_t joint, std::size_t part) const {
    return glm::distance(velocity(frame - 1, joint, part), velocity(frame, joint, part));
  }

  /// A knee that IK straightens snaps too, but then so does its hip.
  bool parent_joins_in(int frame, std::size_t joint, std::size_t part) const {
    const int parent = model_.joints[joint].parent;
    return part == turn && parent >= 0 &&
           swerve(frame, parent, part) > 0.25 * swerve(frame, joint, part);
  }

  bool has_step_key(int from, int to) const {
    const auto next =
        std::lower_bound(clip_.steps.begin(), clip_.steps.end(), time_of(from) - 1e-6);
    return next != clip_.steps.end() && *next <= time_of(to) + 1e-6;
  }

  void note(Finding& finding, double excess, int frame, std::size_t joint, std::size_t part,
            double amount) const {
    if (excess <= finding.excess) return;
    finding = {excess, time_of(frame),
               fmt::format("\"{}\" {} {:.3g}{}", model_.joints[joint].name, verbs[part], amount,
                           units[part])};
  }

  /// A long way from one frame to the next, between calm ones. A fast blow winds up or follows
  /// through, so its neighbours are not calm, and a knee that IK straightens snaps by less.
  void look_for_jump(int frame) {
    if (last_frame_ < 3 || has_step_key(frame, frame + 1)) return;
    const Amounts least = {75, 0.3 * size_, never};
    for (std::size_t joint = 0; joint < model_.joints.size(); ++joint) {
      for (std::size_t part = 0; part < least.size(); ++part) {
        const double jump = step(frame, joint, part);
        const double beside = std::max(step(frame - 1, joint, part), step(frame + 1, joint, part));
        if (beside < 0.1 * jump) note(pop_, jump / least[part], frame + 1, joint, part, jump);
      }
    }
  }

  /// What the velocity would be at `frame`, were that frame left out.
  glm::dvec3 velocity_past(int frame, std::size_t joint, std::size_t part) const {
    return change(at(frame - 1), at(frame + 1), joint)[part] / 2.0;
  }

  /// One frame that leaves the path which the frames round it follow.
  void look_for_spike(int frame) {
    if (has_step_key(frame - 1, frame + 1)) return;
    const Amounts least = {29, 0.04 * size_, 0.3};
    for (std::size_t joint = 0; joint < model_.joints.size(); ++joint) {
      for (std::size_t part = 0; part < least.size(); ++part) {
        const double spike = std::min(step(frame - 1, joint, part), step(frame, joint, part));
        if (spike <= least[part]) continue;
        const double beside = std::max({step(frame - 2, joint, part), step(frame + 1, joint, part),
                                        glm::length(velocity_past(frame, joint, part))});
        if (beside < 0.25 * spike) note(pop_, spike / least[part], frame, joint, part, spike);
      }
    }
  }

  /// Where motion is steady, however fast, a far smaller spike shows.
  void look_for_slight_spike(int frame) {
    if (has_step_key(frame - 1, frame + 1)) return;
    const Amounts least = {9, 0.015 * size_, 0.1};
    for (std::size_t joint = 0; joint < model_.joints.size(); ++joint) {
      for (std::size_t part = 0; part < least.size(); ++part) {
        const double spike = swerve(frame, joint, part) / 2;
        if (spike <= least[part] || parent_joins_in(frame, joint, part)) continue;
        const glm::dvec3 steady = velocity_past(frame, joint, part);
        const double unrest = std::max(glm::distance(velocity(frame - 2, joint, part), steady),
                                       glm::distance(velocity(frame + 1, joint, part), steady));
        if (unrest < 0.22 * spike) note(pop_, spike / least[part], frame, joint, part, spike);
      }
    }
  }

  /// So does a far smaller jump, from `frame` to the next.
  void look_for_slight_jump(int frame) {
    if (has_step_key(frame, frame + 1)) return;
    const Amounts least = {25, 0.05 * size_, never};
    for (std::size_t joint = 0; joint < model_.joints.size(); ++joint) {
      for (std::size_t part = 0; part < least.size(); ++part) {
        const glm::dvec3 before = velocity(frame - 1, joint, part);
        const glm::dvec3 after = velocity(frame + 1, joint, part);
        const double jump = glm::distance(velocity(frame, joint, part), (before + after) / 2.0);
        if (jump <= least[part] || parent_joins_in(frame, joint, part)) continue;
        const double unrest =
            std::max({swerve(frame - 1, joint, part), glm::distance(before, after),
                      swerve(frame + 2, joint, part)});
        if (unrest < 0.15 * jump) note(pop_, jump / least[part], frame + 1, joint, part, jump);
      }
    }
  }

  /// The end may differ from the start by about a frame's motion: many cycles leave that frame out.
  void check_seam() const {
    const source::Pose first = pose_at(0), second = pose_at(1);
    const source::Pose& last = at(last_frame_);
    const source::Pose& before_last = at(last_frame_ - 1);
    const auto excess = [](double gap, double least, double at_start, double at_end) {
      return gap / std::max(least, 1.5 * std::max(at_start, at_end));
    };
    Finding seam;
    const Amounts least = {2, 0.005 * size_, 0.05};
    for (std::size_t joint = 0; joint < model_.joints.size(); ++joint) {
      const Change gap = change(last, first, joint);
      const Change start = change(first, second, joint), end = change(before_last, last, joint);
      for (std::size_t part = 0; part < least.size(); ++part) {
        const double size = glm::length(gap[part]);
        note(seam, excess(size, least[part], glm::length(start[part]), glm::length(end[part])), 0,
             joint, part, size);
      }
    }
    for (std::size_t i = 0; i < model_.morphs.size() && !seam; ++i) {
      const auto apart = [i](const source::Pose& a, const source::Pose& b) {
        return std::abs(a.morphs[i] - b.morphs[i]);
      };
      const double gap = apart(last, first);
      if (excess(gap, 0.05, apart(first, second), apart(before_last, last)) <= 1) continue;
      seam.what = fmt::format("the weight of \"{}\" changes by {:.3g}", model_.morphs[i].name, gap);
    }
    if (!seam) return;
    diagnostics_.warning(
        "loop-seam", place_,
        fmt::format("it loops, but has a seam: from its end to its start, {}", seam.what),
        "Make the last pose equal the first, trim it with \"range\", or take travel out with "
        "\"root_motion\".");
  }

  const source::Model& model_;
  const source::Clip& clip_;
  const Proportions& proportions_;
  Diagnostics& diagnostics_;
  const Place place_;
  const double size_;
  double rate_ = 30;
  int last_frame_ = 0;
  // The latest poses, and the changes between them, each by its frame modulo the size.
  std::array<source::Pose, 4> window_;
  std::array<std::vector<Change>, 5> changes_;
  Finding pop_;
};

}  // namespace

void check_clip(const source::Model& model, const source::Clip& clip,
                const Proportions& proportions, Diagnostics& diagnostics) {
  ClipChecker(model, clip, proportions, diagnostics).run();
}

}  // namespace animkiln::importers
