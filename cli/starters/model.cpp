#include "importers/source/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <vector>

#include "cli/shell/json_writer.h"
#include "cli/starters/root_motion_guess.h"
#include "cli/starters/starters.h"
#include "importers/motion/body.h"
#include "importers/motion/frames.h"
#include "importers/process/anatomy.h"
#include "importers/source/model_request.h"

namespace animkiln::cli {
namespace {

std::string quote(std::string_view text) { return JsonWriter().value(text).take(); }

/// "Armature|RunLeft_02" gives armature, run and left.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = 0;
  for (const char each : name) {
    const auto letter = static_cast<unsigned char>(each);
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(last) == 0 || (std::islower(last) != 0 && std::isupper(letter) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(letter));
    }
    last = letter;
  }
  return words;
}

bool says(const std::vector<std::string>& words, std::initializer_list<std::string_view> any) {
  return std::find_first_of(words.begin(), words.end(), any.begin(), any.end()) != words.end();
}

/// How a clip's last pose differs from its first.
struct Seam {
  double degrees = 0;  ///< The largest turn of a joint.
  double shift = 0;    ///< The largest move, as a share of the model's size; travel does not count.
  double morph = 0;
  int traveller = -1;  ///< The highest joint that ends elsewhere than it began.

  bool within(double most_degrees, double share) const {
    return degrees <= most_degrees && shift <= share && morph <= share * 5;
  }
};

Seam measure_seam(const source::Model& model, const source::Clip& clip) {
  source::Pose first{std::vector<source::Transform>(model.joints.size()),
                     std::vector<double>(model.morphs.size())};
  source::Pose last = first;
  clip.sample(0, first);
  clip.sample(clip.duration, last);
  const std::vector<glm::dmat4> from = source::model_matrices(model, first);
  double size = 1e-3;
  for (const glm::dmat4& joint : from) size = std::max(size, glm::distance(joint[3], from[0][3]));

  Seam seam;
  for (std::size_t joint = 0; joint < model.joints.size(); ++joint) {
    const source::Transform& a = first.joints[joint];
    const source::Transform& b = last.joints[joint];
    const double alike = std::min(std::abs(glm::dot(a.rotation, b.rotation)), 1.0);
    seam.degrees = std::max(seam.degrees, glm::degrees(2 * std::acos(alike)));

    const int parent = model.joints[joint].parent;
    const glm::dvec4 local_move(b.position - a.position, 0);
    glm::dvec4 move = (parent < 0 ? local_move : from[parent] * local_move) / size;
    const bool has_children = joint + 1 < model.joints.size() &&
                              model.joints[joint + 1].parent == static_cast<int>(joint);
    if (seam.traveller < 0 && has_children && glm::length(move) > 0.1) {
      seam.traveller = static_cast<int>(joint);
      // A small difference in height is a seam, and a large one a climb.
      move = {0, std::abs(move.y) > 0.15 ? 0 : move.y, 0, 0};
    }
    seam.shift = std::max({seam.shift, glm::length(move), glm::distance(a.scale, b.scale)});
  }
  for (std::size_t i = 0; i < first.morphs.size(); ++i) {
    seam.morph = std::max(seam.morph, std::abs(first.morphs[i] - last.morphs[i]));
  }
  return seam;
}

struct Guess {
  bool loops = false;
  std::string_view reason;
};

// An attack often ends in the pose that it began in, so the name is heard before the motion.
Guess guess_loop(const source::Clip& clip, const Seam& seam) {
  if (clip.duration == 0) return {false, "a pose"};
  const std::vector<std::string> words = words_of(clip.name);
  const bool says_loop = says(words, {"loop", "looping", "cycle", "idle"});
  if (!says_loop &&
      says(words, {"attack", "hit",    "hurt",  "death",     "die",   "dying",  "jump",
                   "land",   "dodge",  "roll",  "throw",     "shoot", "cast",   "swing",
                   "punch",  "kick",   "slash", "stab",      "chop",  "start",  "stop",
                   "end",    "pickup", "pick",  "interact",  "use",   "reload", "spawn",
                   "pose",   "to",     "block", "spellcast", "wave",  "cheer"})) {
    return {false, "its name is that of an action"};
  }
  if (seam.within(2, 0.01)) return {true, "it ends as it begins"};
  const bool says_gait = says(words, {"walk", "walking", "run", "running", "jog", "sprint",
                                      "strafe", "swim", "fly", "crawl", "sneak", "hover", "spin"});
  if ((says_loop || says_gait) && seam.within(35, 0.1)) {
    return {true, "by its name; check the seam, where its ends differ a little"};
  }
  return {false, "it ends in another pose"};
}

std::string list_animations(const std::vector<importers::AnimationsRequest>& entries) {
  if (entries.empty()) return "";
  std::string list;
  for (const importers::AnimationsRequest& entry : entries) {
    const std::string file = quote(entry.file.value);
    list += list.empty() ? "\n        " : ",\n        ";
    list += entry.retarget ? R"({ "file": )" + file + R"(, "retarget": true })" : file;
  }
  return "\n      \"animations\": [" + list + "\n      ],";
}

}  // namespace

std::string model_starter(const source::Model& model, const importers::ModelRequest& request) {
  std::string clips;
  const source::Clip* shown = nullptr;
  bool shown_loops = false;
  const std::optional<source::Humanoid> roles = importers::roles_of(model);
  for (const source::Clip& clip : model.clips) {
    source::Clip motion = clip;
    const bool is_calibrated = roles && importers::has_calibration_frame(model, *roles, clip);
    if (is_calibrated) importers::skip_calibration_frame(motion);
    const Seam seam = measure_seam(model, motion);
    const Guess guess = guess_loop(clip, seam);
    std::string settings = guess.loops ? R"("loop": "loop")" : R"("loop": "once")";
    const std::string root_motion =
        guess_root_motion(model, motion, seam.traveller, guess.loops, is_calibrated);
    if (!root_motion.empty()) settings += R"(, "root_motion": )" + root_motion;
    clips += fmt::format("\n        {}: {{ {} }}{}  // {:.2f} s, {}", quote(clip.name), settings,
                         &clip == &model.clips.back() ? "" : ",", clip.duration, guess.reason);
    if (shown == nullptr || (guess.loops && !shown_loops)) {
      shown = &clip;
      shown_loops = guess.loops;
    }
  }

  const std::string play = shown != nullptr ? ", \"play\": " + quote(shown->name) : "";
  return fmt::format(
      R"(// Made by `animkiln new model`. The clips' settings are guesses, and paths are relative to the folder
// that this is saved in.
{{
  "version": 1,
  "models": {{
    {0}: {{
      "file": {1},{4}
      "clips": {{{2}
      }}
    }}
  }},
  "scenes": {{ "main": {{ "entities": [{{ "name": {0}, "model": {0}{3} }}] }} }}
}}
)",
      quote(model.name), quote(request.file.value), clips, play,
      list_animations(request.animations));
}

}  // namespace animkiln::cli
