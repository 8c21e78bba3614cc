#include "importers/humanoid/name_hints.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "importers/humanoid/joint_names.h"

namespace animkiln::importers::humanoid {
namespace {

using namespace part;
using WordSet = std::unordered_set<std::string_view>;

Parts parts_of_word(std::string_view word) {
  // clang-format off
  static const std::unordered_map<std::string_view, Parts> words = {
      {"hips", hips}, {"pelvis", hips}, {"hip", hips | upper_leg}, {"cog", hips},
      {"lowertorso", hips}, {"下半身", hips}, {"腰", hips}, {"センター", hips},
      {"spine", spine}, {"chest", spine}, {"torso", spine}, {"abdomen", spine},
      {"waist", spine | hips}, {"ribcage", spine}, {"thorax", spine}, {"lowerback", spine},
      {"upperback", spine}, {"上半身", spine},
      {"neck", neck}, {"lowerneck", neck}, {"upperneck", neck}, {"首", neck},
      {"head", head}, {"skull", head}, {"頭", head},
      {"jaw", jaw}, {"mandible", jaw}, {"あご", jaw}, {"eye", eye}, {"eyeball", eye}, {"目", eye},
      {"thigh", upper_leg}, {"femur", upper_leg}, {"upleg", upper_leg}, {"upperleg", upper_leg},
      {"legupper", upper_leg}, {"足", upper_leg}, {"leg", upper_leg | lower_leg},
      {"calf", lower_leg}, {"shin", lower_leg}, {"knee", lower_leg}, {"tibia", lower_leg},
      {"lowleg", lower_leg}, {"lowerleg", lower_leg}, {"leglower", lower_leg},
      {"foreleg", lower_leg}, {"ひざ", lower_leg}, {"膝", lower_leg},
      {"ankle", foot}, {"足首", foot}, {"foot", foot | toes},
      {"toe", toes}, {"toes", toes}, {"toebase", toes}, {"ball", toes}, {"forefoot", toes},
      {"つま先", toes}, {"足先", toes},
      {"clavicle", shoulder}, {"clav", shoulder}, {"collar", shoulder}, {"collarbone", shoulder},
      {"shoulder", shoulder | upper_arm}, {"shldr", shoulder | upper_arm},
      {"肩", shoulder | upper_arm},
      {"upperarm", upper_arm}, {"uparm", upper_arm}, {"armupper", upper_arm},
      {"humerus", upper_arm}, {"bicep", upper_arm}, {"腕", upper_arm},
      {"arm", upper_arm | lower_arm},
      {"forearm", lower_arm}, {"lowerarm", lower_arm}, {"lowarm", lower_arm},
      {"armlower", lower_arm}, {"elbow", lower_arm}, {"radius", lower_arm}, {"ひじ", lower_arm},
      {"肘", lower_arm},
      {"hand", hand}, {"wrist", hand}, {"手首", hand}, {"palm", hand | metacarpal},
      {"metacarpal", metacarpal}, {"carpal", metacarpal}, {"meta", metacarpal},
      {"inhand", metacarpal},
      {"thumb", thumb}, {"親指", thumb}, {"index", index}, {"pointer", index}, {"人指", index},
      {"人差指", index}, {"middle", middle}, {"中指", middle}, {"ring", ring}, {"薬指", ring},
      {"little", little}, {"pinky", little}, {"pinkie", little}, {"小指", little},
      {"finger", finger}, {"fingers", finger}, {"digit", finger | toes}};
  // clang-format on
  // Japanese names end in full-width digits, which are three bytes that start with these two.
  while (word.size() > 3 && word.substr(word.size() - 3, 2) == "\xEF\xBC") word.remove_suffix(3);
  const auto found = words.find(word);
  return found == words.end() ? 0 : found->second;
}

/// Later words narrow earlier ones, as in "LeftHandIndex" and "LLegAnkle".
Parts parts_of_words(const std::vector<std::string>& words) {
  Parts parts = 0;
  bool in_palm = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    Parts next = i + 1 < words.size() ? parts_of_word(words[i] + words[i + 1]) : 0;
    if (next != 0) {
      ++i;
    } else {
      next = parts_of_word(words[i]);
    }
    if (next == metacarpal) {
      in_palm = true;
    } else if (next != 0 && ((parts & next) != parts || parts == 0)) {
      // "Middle" is also a place, as in "spine_middle".
      if (next != middle || parts == 0 || (parts & (hand | finger)) != 0) parts = next;
    }
  }
  return in_palm ? (parts & finger) | metacarpal : parts;
}

}  // namespace

NameHint hint_of_name(std::string_view name) {
  static const WordSet controls = {
      "ik",     "fk",         "mch",   "ctrl",     "ctl",       "control",  "pole",
      "target", "tweak",      "vis",   "wgt",      "ＩＫ",      "share",    "pivot",
      "helper", "corrective", "bulge", "effector", "footsteps", "platform", "heel"};
  static const WordSet accessories = {
      "tail",   "wing",    "wings",   "cape",   "cloak",   "hair",     "ponytail", "skirt",
      "dress",  "coat",    "cloth",   "sleeve", "scarf",   "ribbon",   "weapon",   "sword",
      "shield", "gun",     "prop",    "socket", "slot",    "attach",   "hat",      "helmet",
      "ear",    "horn",    "antenna", "breast", "bust",    "tentacle", "lid",      "eyelid",
      "brow",   "eyebrow", "lash",    "髪",     "スカート"};
  static const WordSet ends = {"end", "endsite", "nub", "tip", "top", "leaf", "site"};

  const std::vector<std::string> words = words_of_name(name);
  const auto has = [&](const WordSet& set) {
    return std::ranges::any_of(words, [&](const std::string& word) { return set.contains(word); });
  };
  return {.parts = parts_of_words(words),
          .side = side_of_name(name),
          .twist = is_twist_name(name),
          .control = has(controls),
          .accessory = has(accessories),
          .end = has(ends),
          .deform = std::ranges::find(words, "def") != words.end(),
          .word_count = static_cast<int>(words.size())};
}

Parts part_of_role(source::Role role) {
  using source::Role;
  constexpr Parts trunk[Role::trunk_count] = {hips, spine, spine, spine, neck, head, jaw};
  if (role.index < Role::trunk_count) return trunk[role.index];
  // The limbs' bits are in the order of their roles.
  const int limb = (role.index - Role::trunk_count) % Role::limb_count;
  const int first_finger = static_cast<int>(source::Limb::thumb);
  return limb < first_finger ? eye << limb : thumb << (limb - first_finger) / 3;
}

}  // namespace animkiln::importers::humanoid
