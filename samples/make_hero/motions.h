#pragma once

#include <functional>
#include <string>
#include <vector>

#include "posture.h"

namespace hero {

struct Motion {
  std::string name;
  float duration;
  std::function<Posture(float time)> posture;
};

/// The cycles that travel. Each starts as the left foot lands; the right lands half-way through.
std::vector<Motion> gaits();
/// What he does on the spot.
std::vector<Motion> actions();

/// What he does with his sword, and has done to him.
std::vector<Motion> combat();

/// Takes for motion matching, with starts, stops and turns.
std::vector<Motion> journeys();
/// A vault, and getting up from his back and from his front.
std::vector<Motion> stunts();

/// The stance that each action starts and ends in.
Posture standing();

/// The arms of a man who is ready to fight.
inline constexpr std::array<Arm, 2> guard{{
    {.swing = 12, .out = 18, .twist = -22, .elbow = 85},
    {.swing = 14, .out = 16, .twist = -8, .elbow = 68, .wrist = 34},
}};

/// The same, hanging from a chest that is bent over.
inline constexpr std::array<Arm, 2> crouched{{
    {.swing = 28, .out = 20, .twist = -22, .elbow = 75},
    {.swing = 22, .out = 22, .twist = 0, .elbow = 68, .wrist = 30},
}};

/// The arms of a man at ease, whose sword points at the ground ahead.
inline constexpr std::array<Arm, 2> at_ease{{
    {.swing = -3, .twist = -12, .elbow = 16},
    {.swing = -5, .out = 11, .twist = 8, .elbow = 18, .wrist = 42},
}};

}  // namespace hero
