#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "cli/starters/starters.h"
#include "runtime/src/math/seeds.h"

namespace animkiln::cli {
namespace {

/// Works in whole numbers, so no platform rounds differently. Draw once in a statement, since
/// compilers order a call's arguments differently.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int between(int low, int high) {
    return low + static_cast<int>(random_.bits() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool coin() { return random_.coin(); }

  std::string hundredths(int low, int high) {
    const int value = between(low, high);
    return fmt::format("{}{}.{:02}", value < 0 ? "-" : "", std::abs(value) / 100,
                       std::abs(value) % 100);
  }

  template <class T, std::size_t Count>
  const T& pick(const std::array<T, Count>& choices) {
    return choices[random_.bits() % Count];
  }

 private:
  detail::SeededRandom random_;
};

struct Palette {
  std::string_view name;
  std::string_view young;
  std::string_view old;
};

constexpr std::array<Palette, 5> palettes = {{{"fire", "#ffd966", "#e0301e"},
                                              {"frost", "#e6faff", "#2f7fe0"},
                                              {"venom", "#e3ff7a", "#1f9e3a"},
                                              {"arcane", "#ffc2f5", "#6a2fe0"},
                                              {"gold", "#fffbe0", "#e0a11e"}}};

std::string curves(const Palette& palette) {
  return fmt::format(R"(  "curves": {{
    "shrink": {{ "keys": [{{ "time": 0, "value": 1 }}, {{ "time": 1, "value": 0, "ease": "in_quad" }}] }},
    "{}": {{ "keys": [{{ "time": 0, "value": "{}" }}, {{ "time": 1, "value": "{}00" }}] }}
  }},
)",
                     palette.name, palette.young, palette.old);
}

/// An entry of `particles`. `emission` has the keys that say when and where they are born.
std::string effect(Dice& dice, std::string_view name, std::string_view emission, int speed,
                   const Palette& palette) {
  std::string text = fmt::format("    \"{}\": {{\n      {},\n", name, emission);
  const auto range = [&](std::string_view key, int typical) {
    text += fmt::format(R"(      "{}": {{ "min": {})", key, dice.hundredths(typical / 2, typical));
    text += fmt::format(", \"max\": {} }},\n", dice.hundredths(typical + 1, 2 * typical));
  };
  range("lifetime", 60);
  range("size", 12);
  range("speed", speed);
  text += fmt::format(R"(      "gravity": [0, {}, 0], )", dice.hundredths(-400, 50));
  text += fmt::format("\"drag\": {},\n", dice.hundredths(0, 200));
  return text + fmt::format(R"(      "size_over_life": "shrink", "color_over_life": "{}", )"
                            "\"material\": \"additive\"\n    }}",
                            palette.name);
}

/// Handles lie above the ground, and no farther along than the target.
std::string spline(Dice& dice) {
  std::string text = "    \"arc\": {\n      \"points\": [[0, 0, 0], ";
  for (const int along : {10, 60}) {
    text += "[" + dice.hundredths(-300, 300);
    text += ", " + dice.hundredths(50, 350);
    text += ", " + dice.hundredths(along, along + 30) + "], ";
  }
  text += "[0, 0, 1]],\n";

  constexpr std::array<std::array<std::string_view, 3>, 3> offsets = {
      {{"orbit", "radius", "turns"},
       {"oscillate_h", "amplitude", "cycles"},
       {"oscillate_v", "amplitude", "cycles"}}};
  for (const auto& [key, size, count] : offsets) {
    if (dice.coin()) continue;
    text += fmt::format(R"(      "{}": {{ "{}": {}, )", key, size, dice.hundredths(15, 60));
    text += fmt::format("\"{}\": {} }},\n", count, dice.between(1, 4));
  }
  text += fmt::format("      \"constant_speed\": {},\n", dice.coin());
  return text + fmt::format("      \"random\": {{ \"reflect\": true, \"jitter\": {} }}\n    }}\n",
                            dice.hundredths(30, 150));
}

std::string sequence(Dice& dice) {
  constexpr std::array<std::string_view, 4> eases = {"linear", "in_quad", "in_sine", "in_out_sine"};
  std::string text = "    \"missile\": { \"steps\": [\n";
  if (dice.coin()) {
    text += fmt::format(R"(      {{ "tween": {{ "type": "scale_to", "from": 0, "to": 1, )"
                        "\"duration\": {}, \"ease\": \"out_back\" }} }},\n",
                        dice.hundredths(10, 40));
  }
  text += fmt::format(R"(      {{ "follow": {{ "spline": "arc", "duration": {}, )",
                      dice.hundredths(70, 180));
  text += fmt::format(R"("ease": "{}", "face": true,
                    "source": "caster", "target": "foe" }} }},
      {{ "burst": "impact" }},
      {{ "event": "hit" }},
)",
                      dice.pick(eases));
  return text + fmt::format("      {{ \"wait\": {} }},\n      {{ \"destroy\": true }}\n    ] }}\n",
                            dice.hundredths(5, 30));
}

}  // namespace

std::string effect_starter(std::uint64_t seed) {
  Dice dice(seed);
  const Palette& palette = dice.pick(palettes);
  std::string emission = fmt::format("\"rate\": {}, ", 10 * dice.between(10, 30));
  emission += fmt::format(R"("shape": {{ "type": "cone", "angle": {} }})", dice.between(10, 35));
  return fmt::format(
      R"(// Made by `animkiln new effect --seed {}`. Particles leave along the emitter's +Z.
{{
  "version": 1,
{}  "particles": {{
{}
  }},
  "scenes": {{ "main": {{ "entities": [
    {{ "name": "emitter", "emitter": "sparks", "transform": {{ "rotation": {{ "euler": [-90, 0, 0] }} }} }}
  ] }} }}
}}
)",
      seed, curves(palette), effect(dice, "sparks", emission, 300, palette));
}

std::string ability_starter(std::uint64_t seed) {
  Dice dice(seed);
  const Palette& palette = dice.pick(palettes);
  std::string text = fmt::format(
      "// Made by `animkiln new ability --seed {}`. The arc runs from the caster, at z = 0, to "
      "the\n"
      "// foe, at z = 1. A game gives its own entities those two roles when it spawns the scene.\n"
      "{{\n  \"version\": 1,\n{}",
      seed, curves(palette));
  text += "  \"splines\": {\n" + spline(dice) + "  },\n";

  const std::string wake =
      fmt::format(R"("rate": {}, "shape": {{ "type": "sphere" }})", 10 * dice.between(6, 20));
  text += "  \"particles\": {\n" + effect(dice, "wake", wake, 30, palette) + ",\n";
  const std::string impact = fmt::format(R"("rate": 0, "bursts": [{{ "time": 0, "count": {} }}], )"
                                         R"("shape": {{ "type": "sphere" }})",
                                         10 * dice.between(3, 10));
  text += effect(dice, "impact", impact, 300, palette) + "\n  },\n";
  text += "  \"sequences\": {\n" + sequence(dice) + "  },\n";

  text += fmt::format(R"(  "scenes": {{ "main": {{ "entities": [
    {{ "name": "caster", "transform": {{ "position": [0, 1, 0] }} }},
    {{ "name": "foe", "transform": {{ "position": [0, 1, {}] }} }},
)",
                      dice.between(6, 12));
  return text +
         fmt::format(
             R"(    {{ "name": "missile", "count": {}, "transform": {{ "position": [0, 1, 0] }},
      "play": "missile", "emitter": "wake" }}
  ] }} }}
}}
)",
             dice.between(1, 6));
}

}  // namespace animkiln::cli
