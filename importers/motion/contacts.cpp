#include "importers/motion/contacts.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/root_motion.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

constexpr double detection_rate = 60;
// In leg lengths, and in those a second.
constexpr double low_band = 0.05, still_speed = 0.2, in_place_radius = 0.3, foot_off_floor = 0.1;
constexpr double slowest_run = 1;
// In seconds.
constexpr double longest_gap = 0.07, shortest_contact = 0.03;

double percentile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return 0;
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

const glm::dvec3& point_of(const FootPaths::Sample& sample, Side side, bool ankle) {
  return (ankle ? sample.ankles : sample.toes)[static_cast<std::size_t>(side)];
}

struct Foot {
  std::vector<double> heights;
  std::vector<glm::dvec3> velocities;
  double floor = 0;
};

/// The runs of samples that are down, as times, with short gaps closed.
std::vector<Contact> intervals_of(const FootPaths& paths, const std::vector<bool>& down,
                                  Side side) {
  std::vector<Contact> runs;
  for (std::size_t i = 0; i < down.size(); ++i) {
    if (!down[i]) continue;
    const double time = paths.samples[i].time;
    const bool goes_on =
        !runs.empty() && (down[i - 1] || paths.samples[i - 1].time - runs.back().end < longest_gap);
    if (!goes_on) runs.push_back({side, time});
    runs.back().end = time;
  }
  return runs;
}

void join_across_seam(std::vector<Contact>& runs, double duration) {
  if (runs.empty() || runs.front().start + duration - runs.back().end >= longest_gap) return;
  if (runs.size() == 1) {
    runs.front().start = 0;
    runs.front().end = duration;
    return;
  }
  runs.back().end = duration + runs.front().end;
  runs.erase(runs.begin());
}

double mean_height(const FootPaths& paths, const Foot& foot, const Contact& contact) {
  const auto intervals = static_cast<std::ptrdiff_t>(paths.samples.size()) - 1;
  if (intervals == 0) return foot.heights.front();
  const double rate = static_cast<double>(intervals) / paths.samples.back().time;
  const std::ptrdiff_t first = std::lround(contact.start * rate),
                       last = std::lround(contact.end * rate);
  double sum = 0;
  for (std::ptrdiff_t i = first; i <= last; ++i)
    sum += foot.heights[i > intervals ? i - intervals : i];
  return sum / static_cast<double>(last - first + 1);
}

std::array<Foot, 2> measure_feet(const FootPaths& paths, double leg_length, bool ankles) {
  std::array<Foot, 2> feet;
  for (const Side side : both_sides) {
    Foot& foot = feet[static_cast<std::size_t>(side)];
    for (const auto& sample : paths.samples)
      foot.heights.push_back(point_of(sample, side, ankles).y);
    foot.velocities = foot_velocities(paths, side, ankles);
    foot.floor = percentile(foot.heights, 0.05);
  }
  // A foot that is held up throughout has a lowest height too.
  const double floor = std::min(feet[0].floor, feet[1].floor);
  for (Foot& foot : feet) {
    if (foot.floor > floor + foot_off_floor * leg_length) foot.floor = floor;
  }
  return feet;
}

void sort_contacts(std::vector<Contact>& contacts) {
  std::stable_sort(contacts.begin(), contacts.end(),
                   [](const Contact& a, const Contact& b) { return a.start < b.start; });
}

}  // namespace

FootPaths trace_feet(const source::Model& model, const Body& body, const source::Clip& clip) {
  const auto chains_of = [&](const auto& joint_of) {
    return std::array{chain_to(model, joint_of(Side::left)),
                      chain_to(model, joint_of(Side::right))};
  };
  const auto hips = chains_of([&](Side side) { return body.roles(side, Limb::upper_leg); });
  const auto ankles = chains_of([&](Side side) { return body.roles(side, Limb::foot); });
  const auto toes = chains_of([&](Side side) { return body.toe(side); });

  FootPaths paths{.in_place = true};
  source::Pose pose = rest_pose(model);
  for (const double time : even_times(clip.duration, detection_rate)) {
    clip.sample(time, pose);
    const glm::dmat4 entity = glm::mat4_cast(body.frame) * root_motion_at(clip, time);
    const auto locate = [&](const std::array<std::vector<int>, 2>& chains) {
      return std::array{glm::dvec3(entity * model_matrix(chains[0], pose)[3]),
                        glm::dvec3(entity * model_matrix(chains[1], pose)[3])};
    };
    const auto [left_hip, right_hip] = locate(hips);
    paths.samples.push_back({time, (left_hip + right_hip) / 2.0, locate(toes), locate(ankles)});
    const glm::dvec3 away = paths.samples.back().pelvis - paths.samples.front().pelvis;
    paths.in_place &= glm::length(horizontal(away)) < in_place_radius * body.leg_length;
  }
  return paths;
}

std::vector<glm::dvec3> foot_velocities(const FootPaths& paths, Side side, bool ankle) {
  const std::vector<FootPaths::Sample>& samples = paths.samples;
  std::vector<glm::dvec3> velocities(samples.size());
  for (std::size_t i = 0; samples.size() > 1 && i < samples.size(); ++i) {
    const auto& before = samples[i == 0 ? 0 : i - 1];
    const auto& after = samples[std::min(i + 1, samples.size() - 1)];
    velocities[i] =
        (point_of(after, side, ankle) - point_of(before, side, ankle)) / (after.time - before.time);
  }
  return velocities;
}

Footing find_contacts(const FootPaths& paths, double leg_length, bool loops, bool ankles) {
  const std::array<Foot, 2> feet = measure_feet(paths, leg_length, ankles);
  std::vector<double> low_x, low_z;
  for (const Foot& foot : feet) {
    for (std::size_t i = 0; i < foot.heights.size() && paths.in_place; ++i) {
      if (foot.heights[i] > foot.floor + low_band * leg_length) continue;
      low_x.push_back(foot.velocities[i].x);
      low_z.push_back(foot.velocities[i].z);
    }
  }

  Footing footing{.ground_velocity = {percentile(low_x, 0.5), 0, percentile(low_z, 0.5)}};
  const double slowest = still_speed * leg_length + glm::length(footing.ground_velocity) / 4;
  const double duration = paths.samples.back().time;
  for (const Side side : both_sides) {
    const Foot& foot = feet[static_cast<std::size_t>(side)];
    std::vector<bool> down(paths.samples.size());
    for (std::size_t i = 0; i < down.size(); ++i) {
      down[i] = foot.heights[i] <= foot.floor + low_band * leg_length &&
                glm::distance(foot.velocities[i], footing.ground_velocity) < slowest;
    }
    std::vector<Contact> runs = intervals_of(paths, down, side);
    if (loops) join_across_seam(runs, duration);
    for (Contact& run : runs) {
      if (run.end - run.start < std::min(shortest_contact, duration)) continue;
      run.height = mean_height(paths, foot, run);
      footing.contacts.push_back(run);
    }
  }
  sort_contacts(footing.contacts);
  return footing;
}

Footing find_footfalls(const FootPaths& paths, double leg_length, bool loops) {
  Footing footing = find_contacts(paths, leg_length, loops);
  const double duration = paths.samples.back().time;
  const glm::dvec3 travel = horizontal(paths.samples.back().pelvis - paths.samples.front().pelvis);
  const double speed = glm::length(travel / duration - footing.ground_velocity);
  if (!(speed > slowest_run * leg_length)) return footing;
  const std::array<Foot, 2> feet = measure_feet(paths, leg_length, false);
  for (const Side side : both_sides) {
    if (std::ranges::count(footing.contacts, side, &Contact::side) > 0) continue;
    const Foot& foot = feet[static_cast<std::size_t>(side)];
    const auto is_low = [&](double height) { return height <= foot.floor + low_band * leg_length; };
    if (std::ranges::all_of(foot.heights, is_low)) continue;
    std::vector<bool> down(paths.samples.size());
    for (std::size_t i = 0; i < down.size(); ++i) {
      down[i] = is_low(foot.heights[i]) &&
                glm::length(horizontal(foot.velocities[i]) - footing.ground_velocity) < speed / 2;
    }
    std::vector<Contact> taps = intervals_of(paths, down, side);
    if (loops) join_across_seam(taps, duration);
    for (Contact& tap : taps) {
      tap.height = mean_height(paths, foot, tap);
      if (loops || (tap.start > 0 && tap.end < duration)) footing.contacts.push_back(tap);
    }
  }
  sort_contacts(footing.contacts);
  return footing;
}

bool names_a_footstep(const source::Event& event) {
  std::string name = event.name;
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.find("step") != name.npos || name.find("foot") != name.npos;
}

std::vector<source::Event> find_footsteps(const source::Model& model, const Body& body,
                                          const source::Clip& clip) {
  std::vector<source::Event> footsteps;
  const bool loops = clip.loop == LoopMode::loop;
  for (const Contact& contact :
       find_footfalls(trace_feet(model, body, clip), body.leg_length, loops).contacts) {
    // A foot that is down from the start has not landed, unless a loop lifts it before the end.
    if (contact.start == 0 && (!loops || contact.end >= clip.duration)) continue;
    footsteps.push_back({contact.start < clip.duration || !loops ? contact.start : 0,
                         contact.side == Side::left ? "footstep_left" : "footstep_right"});
  }
  return footsteps;
}

}  // namespace animkiln::importers
