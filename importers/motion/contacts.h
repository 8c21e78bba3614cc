#pragma once

#include <array>
#include <vector>

#include "importers/motion/body.h"

namespace animkiln::importers {

/// Where a body's feet and pelvis are throughout a clip, about 60 times a second, in the body's
/// frame and with any root motion put back.
struct FootPaths {
  struct Sample {
    double time = 0;
    glm::dvec3 pelvis;
    std::array<glm::dvec3, 2> toes, ankles;  ///< By side.
  };
  std::vector<Sample> samples;
  /// Whether the pelvis stays put, so that the ground may be passing under it.
  bool in_place = false;
};

FootPaths trace_feet(const source::Model& model, const Body& body, const source::Clip& clip);

/// An interval in which a foot is planted. In a loop, one that crosses the seam ends past the
/// clip's duration.
struct Contact {
  Side side = Side::left;
  double start = 0, end = 0;
  double height = 0;  ///< The mean height of the toe.
};

struct Footing {
  std::vector<Contact> contacts;  ///< In order of their starts.
  /// How the ground passes under a clip that stays in place. Its length is the stride speed.
  glm::dvec3 ground_velocity{0};
};

/// Finds where each toe is down and still. With `ankles`, those stand in for the toes.
Footing find_contacts(const FootPaths& paths, double leg_length, bool loops, bool ankles = false);

/// The contacts, and for a running foot that is never still, its taps on the floor. Those will do
/// for footsteps and sync, and not for holding a foot.
Footing find_footfalls(const FootPaths& paths, double leg_length, bool loops);

/// Each sample's velocity for one toe or ankle.
std::vector<glm::dvec3> foot_velocities(const FootPaths& paths, Side side, bool ankle);

/// `footstep_left` and `footstep_right`, wherever a foot lands.
std::vector<source::Event> find_footsteps(const source::Model& model, const Body& body,
                                          const source::Clip& clip);
bool names_a_footstep(const source::Event& event);

}  // namespace animkiln::importers
