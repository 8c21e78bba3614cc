#pragma once

#include <animkiln/blend.h>
#include <animkiln/clip.h>
#include <animkiln/controller.h>
#include <animkiln/graph.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/src/graph/cells.h"
#include "runtime/src/graph/motion.h"
#include "runtime/src/math/clock.h"

// What cells refer to: assets with their names resolved. An entry keeps its index until its
// bundle is released, and its `view` is null while a reload has taken it away.
namespace animkiln::detail {

struct Marker {
  double time = 0;
  Name name;
};

struct BoundClip {
  const Clip* view = nullptr;
  Timeline timeline;
  bool additive = false;
  RootTrack root;
  std::vector<Marker> events;
};

/// The leaves of a blend that play one clip in the same way.
struct BlendInput {
  std::uint32_t clip = 0;
  float offset = 0;  ///< From 0 up to 1.
  bool sync = true;
  bool operator==(const BlendInput&) const = default;
};

struct BoundBlend {
  struct Leaf {
    std::uint16_t node = 0;
    std::uint16_t input = 0;
    bool repeats = false;  ///< An earlier leaf has the same input.
  };

  const Blend* view = nullptr;
  std::vector<Name> parameters;
  std::vector<BlendInput> inputs;  ///< In the order first listed.
  std::vector<Leaf> leaves;
};

/// A clip, a blend or a controller of the library.
struct Playable {
  CellKind kind = CellKind::empty;
  std::uint32_t index = 0;
  bool operator==(const Playable&) const = default;
};

struct BoundController {
  static constexpr std::uint16_t any_state = 0xFFFF;

  struct Parameter {
    Name name;
    float value = 0;
  };
  struct State {
    std::string name;
    Playable play;  ///< Empty for a state that a reload took away.
    PlayOptions options;
  };
  struct Test {
    Name parameter;
    Comparison test = Comparison::triggered;
    float value = 0;
  };
  struct Edge {
    std::uint16_t from = any_state;
    std::uint16_t to = 0;
    std::optional<double> exit_time;
    double fade = 0;
    std::vector<Test> when;
  };

  const Controller* view = nullptr;
  std::vector<Parameter> parameters;
  std::vector<State> states;  ///< A name keeps its index through reloads.
  std::uint16_t start = 0;
  std::vector<Edge> transitions;
};

struct BoundMask {
  std::string_view name;
  std::span<const float> weights;
  float root_share = 1;  ///< How far a layer with this mask replaces the root motion below it.
  bool lost = false;
};

struct CustomType {
  NodeType hooks;
  std::string name;
};

struct Library {
  std::vector<BoundClip> clips;
  std::vector<BoundBlend> blends;
  std::vector<BoundController> controllers;
  std::vector<BoundMask> masks{1};  ///< The first covers everything.
  std::vector<std::unique_ptr<CustomType>> types;
  bool has_sounds = false;

  Timeline timeline(const Cell& clip) const {
    Timeline timeline = clips[clip.asset].timeline;
    if (clip.detail != 0) timeline.loop = static_cast<LoopMode>(clip.detail - 1);
    return timeline;
  }
};

}  // namespace animkiln::detail
