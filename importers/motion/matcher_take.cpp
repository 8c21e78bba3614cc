#include "importers/motion/matcher_take.h"

#include <algorithm>
#include <cmath>

#include "importers/io/wildcard.h"
#include "importers/motion/contacts.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/root_motion.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {
namespace {

/// Of a take that does not loop. It is the runtime's, and half a frame.
constexpr double unchosen_end = 0.3 + 0.5 / matcher_rate;
constexpr double frame_time = 1 / matcher_rate;
/// How far over a contact's mean height a toe may be locked, in leg lengths.
constexpr double contact_slack = 0.03;

/// A clip in the space where it starts, at any time: a loop repeats, and any other goes on at the
/// velocity that it ends with.
class TakeReader {
 public:
  TakeReader(const source::Model& model, const Body& body, const source::Clip& clip)
      : clip_(clip),
        loops_(clip.loop == LoopMode::loop && clip.duration > 0),
        chains_{chain_to(model, body.roles(Side::left, Limb::foot)),
                chain_to(model, body.roles(Side::right, Limb::foot)),
                chain_to(model, body.roles[Trunk::hips])},
        pose_(rest_pose(model)) {}

  glm::dmat4 root(double time) const {
    if (clip_.duration <= 0) return glm::dmat4(1);
    const glm::dmat4 whole = root_motion_at(clip_, clip_.duration);
    if (loops_) {
      glm::dmat4 laps(1);
      const auto count = static_cast<int>(std::clamp(std::floor(time / clip_.duration), -1e3, 1e3));
      for (int i = 0; i < std::abs(count); ++i) laps *= count > 0 ? whole : glm::inverse(whole);
      return laps * root_motion_at(clip_, time - count * clip_.duration);
    }
    if (time <= clip_.duration) return root_motion_at(clip_, time);
    const double span = std::min(frame_time, clip_.duration);
    glm::dmat4 onward = whole;
    onward[3] += (whole[3] - root_motion_at(clip_, clip_.duration - span)[3]) *
                 ((time - clip_.duration) / span);
    return onward;
  }

  MatcherFrame frame(double time, glm::dvec3 forward) {
    const glm::dmat4 to_model = glm::inverse(root(time));
    const auto in_model = [&](const glm::dvec4& v) {
      return source::to_runtime(glm::dvec3(to_model * v));
    };
    MatcherFrame frame{.may_be_chosen = loops_ || time <= clip_.duration - unchosen_end};
    for (std::size_t i = 0; i < frame.future.offsets.size(); ++i) {
      const glm::dmat4 then = root(time + static_cast<double>(i + 1) / 3);
      frame.future.offsets[i] = in_model(then[3]);
      frame.future.facings[i] = in_model(then * glm::dvec4(forward, 0));
    }
    const double from = loops_ ? time - frame_time / 2 : std::max(time - frame_time / 2, 0.0);
    const double to =
        loops_ ? time + frame_time / 2 : std::min(time + frame_time / 2, clip_.duration);
    const Points before = points(from), now = points(time), after = points(to);
    const auto velocity = [&](std::size_t i) {
      return to > from ? in_model((after[i] - before[i]) / (to - from)) : Vec3{};
    };
    frame.ankles = {in_model(now[0]), in_model(now[1])};
    frame.ankle_velocities = {velocity(0), velocity(1)};
    frame.hip_velocity = velocity(2);
    return frame;
  }

 private:
  using Points = std::array<glm::dvec4, 3>;

  Points points(double time) {
    clip_.sample(loops_ ? time - std::floor(time / clip_.duration) * clip_.duration : time, pose_);
    Points all;
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = root(time) * model_matrix(chains_[i], pose_)[3];
    return all;
  }

  const source::Clip& clip_;
  bool loops_;
  std::array<std::vector<int>, 3> chains_;
  source::Pose pose_;
};

}  // namespace

bool is_matched(std::span<const std::string> patterns, std::string_view clip) {
  return !clip.ends_with(mirrored_suffix) &&
         std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return pattern == clip || matches_wildcard(pattern, clip);
         });
}

void add_take(const source::Model& model, const Body& body, const source::Clip& clip,
              MatcherDesc& matcher) {
  const glm::dvec3 forward = glm::inverse(body.frame) * glm::dvec3(0, 0, 1);
  matcher.forward = static_cast<float>(std::atan2(forward.x, forward.z));
  const bool loops = clip.loop == LoopMode::loop;
  // A loop's last frame is its first.
  const auto last = static_cast<std::size_t>(
      std::max(clip.duration + (loops ? -time_epsilon : time_epsilon), 0.0) * matcher_rate);
  TakeReader reader(model, body, clip);
  std::vector<MatcherFrame>& frames = matcher.takes.emplace_back(MatcherTake{clip.name}).frames;
  for (std::size_t i = 0; i <= last; ++i)
    frames.push_back(
        reader.frame(std::min(static_cast<double>(i) * frame_time, clip.duration), forward));

  FootPaths paths = trace_feet(model, body, clip);
  paths.in_place = false;  // A foot that the ground passes under must not be locked.
  for (const Contact& contact : find_contacts(paths, body.leg_length, loops).contacts) {
    matcher.contact_height =
        std::max(matcher.contact_height,
                 static_cast<float>(contact.height + contact_slack * body.leg_length));
    for (auto i = static_cast<std::size_t>(std::ceil(contact.start * matcher_rate));
         static_cast<double>(i) <= contact.end * matcher_rate + time_epsilon; ++i)
      frames[loops ? i % frames.size() : std::min(i, last)]
          .contacts[static_cast<std::size_t>(contact.side)] = true;
  }
}

}  // namespace animkiln::importers
