#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "importers/fbx/take.h"
#include "importers/process/select_joints.h"

namespace animkiln::importers::fbx {
namespace {

constexpr std::array<std::string_view, 3> axis_names = {"d|X", "d|Y", "d|Z"};

/// The layers that play: not those that are muted, nor the others beside one that is solo.
std::vector<const Object*> playing_layers(const Object& stack) {
  std::vector<const Object*> layers = stack.parts("AnimationLayer");
  const auto is = [](const Object* layer, std::string_view state) {
    return layer->properties.integer(state, 0) != 0;
  };
  const bool solo =
      std::any_of(layers.begin(), layers.end(), [&](const Object* l) { return is(l, "Solo"); });
  const Object* base = layers.empty() ? nullptr : layers.front();
  std::erase_if(layers, [&](const Object* layer) {
    return is(layer, "Mute") || (solo && layer != base && !is(layer, "Solo"));
  });
  return layers;
}

/// The curve that is connected to one value of a curve node; an empty name is any value.
const Object* curve_of(const Object& curve_node, std::string_view value) {
  const Object* curve = nullptr;
  for (const auto& [source, property] : curve_node.sources) {
    if (source->kind == "AnimationCurve" && (value.empty() || property == value)) curve = source;
  }
  return curve;
}

class TakeReader {
 public:
  TakeReader(Scene& scene, const Settings& settings, const SceneRig& rig,
             const ShapeChannelIndex& shape_channels, const Object& stack)
      : scene_(scene),
        rig_(rig),
        shape_channels_(shape_channels),
        stack_(stack),
        layers_(playing_layers(stack)),
        place_(scene.place("clip", stack.name)),
        span_{.ticks_per_second = settings.ticks_per_second},
        frame_(1 / (settings.frame_rate > 0 ? settings.frame_rate : 30)) {}

  std::optional<Take> read(const Record& legacy_take) {
    if (!find_span(legacy_take)) return std::nullopt;
    take_.name = stack_.name;
    take_.duration = span_.seconds_at(span_.stop);
    const Object* base = stack_.parts("AnimationLayer").front();
    for (const Object* layer : layers_) read_layer(*layer, layer == base);

    std::stable_sort(take_.node_tracks.begin(), take_.node_tracks.end(),
                     [](const NodeTrack& a, const NodeTrack& b) { return a.node < b.node; });
    std::vector<int>& animated = take_.animated_nodes;
    std::sort(animated.begin(), animated.end());
    animated.erase(std::unique(animated.begin(), animated.end()), animated.end());
    warn_of_late_start();
    return std::move(take_);
  }

 private:
  /// From the first key of any curve to the last; nothing for a take without keys.
  std::optional<std::pair<double, double>> keyed_span(bool any_will_do) const {
    std::optional<std::pair<double, double>> span;
    for (const Object* layer : layers_) {
      for (const Object* curve_node : layer->parts("AnimationCurveNode")) {
        for (const Link& link : curve_node->sources) {
          const auto ticks = scene_.document.numbers((*link.object->record)["KeyTime"]);
          if (ticks.empty()) continue;
          if (!span) span.emplace(ticks.front(), ticks.back());
          span = {std::min(span->first, ticks.front()), std::max(span->second, ticks.back())};
          if (any_will_do) return span;
        }
      }
    }
    return span;
  }

  bool find_span(const Record& legacy_take) {
    if (!keyed_span(true)) return false;
    const Properties& properties = stack_.properties;
    const Record& legacy = legacy_take["LocalTime"];
    std::pair<double, double> span;
    if (properties.has_own("LocalStart") || properties.has_own("LocalStop")) {
      span = {properties.number("LocalStart", 0), properties.number("LocalStop", 0)};
    } else if (legacy.number(1) > legacy.number(0)) {
      span = {legacy.number(0), legacy.number(1)};
    } else {
      span = *keyed_span(false);
    }
    if (!(span.second >= span.first)) span = *keyed_span(false);
    if (!(std::abs(span.first) < 1e19 && std::abs(span.second) < 1e19)) {
      scene_.diagnostics.error("not-finite", place_, "the take's start or end is not finite",
                               "Set its range, and export again.");
      return false;
    }
    span_.start = span.first;
    span_.stop = std::max(span.first, span.second);
    return true;
  }

  void read_layer(const Object& object, bool is_base) {
    scene_.document.spend(1, sizeof(Layer));
    const Properties& properties = object.properties;
    const std::int64_t mode = properties.integer("BlendMode", 0);
    Layer layer{mode == 0 || mode == 2 ? static_cast<Layer::Blend>(mode) : Layer::Blend::replace,
                properties.integer("RotationAccumulationMode", 0) == 0,
                properties.integer("ScaleAccumulationMode", 0) == 0,
                Curve(properties.number("Weight", 100))};
    if (is_base) layer.blend = Layer::Blend::replace;
    for (const auto& [source, property] : object.sources) {
      if (source->kind != "AnimationCurveNode" || property != "Weight") continue;
      layer.percent = read_number(*source, property, layer.percent.at(0),
                                  fmt::format("the weight of layer \"{}\"", object.name));
    }
    for (const Object* curve_node : object.parts("AnimationCurveNode")) {
      for (const auto& [target, property] : curve_node->targets) {
        if (!property.empty()) read_track(*curve_node, *target, property);
      }
    }
    take_.layers.push_back(std::move(layer));
  }

  void read_track(const Object& curve_node, const Object& target, std::string_view property) {
    const int layer = static_cast<int>(take_.layers.size());
    const auto shape = shape_channels_.find({&target, property});
    if (shape != shape_channels_.end()) {
      scene_.document.spend(2, sizeof(ShapeTrack));
      take_.shape_tracks.push_back(
          {shape->second, layer,
           read_number(curve_node, property, target.properties.number(property, 0),
                       fmt::format("blend shape \"{}\"",
                                   target.kind == "Geometry" ? property : target.name))});
    } else {
      read_property(curve_node, target, property);
    }

    const int node = rig_.find(&target);
    if (node < 0) return;
    if (curve_of(curve_node, {}) != nullptr) take_.animated_nodes.push_back(node);
    const std::optional<Channel> channel = channel_named(property);
    if (!channel) return;
    scene_.document.spend(2, sizeof(NodeTrack));
    NodeTrack track{node, *channel, layer};
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view name = axis_names[axis];
      const double fallback = rig_.rig.nodes[node].rest[*channel][axis];
      track.axes[axis] =
          read_curve(curve_of(curve_node, name), curve_node.properties.number(name, fallback),
                     fmt::format("{} {} of \"{}\"", property, name.back(), target.name));
    }
    take_.node_tracks.push_back(std::move(track));
  }

  Curve read_number(const Object& curve_node, std::string_view property, double fallback,
                    std::string_view what) {
    const std::string value = "d|" + std::string(property);
    return read_curve(curve_of(curve_node, {}), curve_node.properties.number(value, fallback),
                      what);
  }

  /// Keeps custom properties, visibility, materials' values and cameras' fields of view.
  void read_property(const Object& curve_node, const Object& target, std::string_view property) {
    const Record& declared = target.properties.find(property);
    const bool is_custom =
        declared.string(3).find('U') != std::string_view::npos && property != "filmboxTypeID";
    const bool is_lens = target.subkind == "Camera" &&
                         (property.starts_with("FieldOfView") || property == "FocalLength");
    const bool is_look =
        target.kind == "Material" || (target.kind == "Model" && property == "Visibility");
    if (!is_custom && !is_lens && !is_look) return;
    const bool is_attribute = target.kind == "NodeAttribute" && !target.targets.empty();
    const std::string& owner = is_attribute ? target.targets.front().object->name : target.name;

    const bool is_vector = std::ranges::any_of(
        axis_names, [&](std::string_view axis) { return curve_of(curve_node, axis) != nullptr; });
    for (int axis = 0; axis < (is_vector ? 3 : 1); ++axis) {
      const Object* keys = curve_of(curve_node, is_vector ? axis_names[axis] : "");
      if (keys == nullptr && !is_vector) continue;
      const std::string name =
          fmt::format("{}/{}{}", owner, property, is_vector ? std::string{'.', "xyz"[axis]} : "");
      scene_.document.spend(2, sizeof(PropertyTrack));
      PropertyTrack& track = take_.property_tracks[name];
      track.rest = is_vector ? target.properties.vector(property, {})[axis]
                             : target.properties.number(property, property == "Visibility" ? 1 : 0);
      track.is_built_in = !is_custom;
      const double first_key = first_key_;
      track.layers.emplace_back(static_cast<int>(take_.layers.size()),
                                read_curve(keys, track.rest, fmt::format("\"{}\"", name)));
      first_key_ = first_key;
    }
  }

  Curve read_curve(const Object* object, double fallback, std::string_view what) {
    if (object == nullptr) return Curve(fallback);
    const auto keys = read_keys(scene_, *object, span_.ticks_per_second, place_, what);
    if (!keys || keys->keys.empty()) return Curve(fallback);
    const bool holds = keys->before.mode == Extrapolation::Mode::hold;
    first_key_ = std::min(first_key_, holds ? span_.seconds_at(keys->keys.front().tick) : 0);
    return {*keys, span_, scene_.document};
  }

  void warn_of_late_start() {
    // Starting on frame 1 of a range that starts on frame 0 is how most scenes are set up.
    if (first_key_ <= 1.5 * frame_ || std::isinf(first_key_)) return;
    scene_.diagnostics.warning(
        "late-first-key", place_,
        fmt::format("its first key comes {:.3g} s after its start, and nothing moves until then",
                    first_key_),
        "Start the take at its first key, or give the clip a \"range\".");
  }

  Scene& scene_;
  const SceneRig& rig_;
  const ShapeChannelIndex& shape_channels_;
  const Object& stack_;
  const std::vector<const Object*> layers_;
  const Place place_;
  TickSpan span_;
  const double frame_;
  double first_key_ = HUGE_VAL;
  Take take_;
};

}  // namespace

std::vector<Take> read_takes(Scene& scene, const Settings& settings, const SceneRig& rig,
                             const ShapeChannelIndex& shape_channels) {
  // The section from before stacks had properties. Some exporters still put the range only there.
  std::unordered_map<std::string_view, const Record*> legacy_takes;
  for (const Record& take : scene.document.root()["Takes"].children) {
    if (take.name == "Take") legacy_takes[take.string()] = &take;
  }

  std::vector<Take> takes;
  for (const Object& stack : scene.objects()) {
    if (stack.kind != "AnimationStack") continue;
    const auto legacy = legacy_takes.find(stack.name);
    const Record none;
    auto take = TakeReader(scene, settings, rig, shape_channels, stack)
                    .read(legacy == legacy_takes.end() ? none : *legacy->second);
    if (!take) continue;
    if (take->name.empty()) take->name = "animation_" + std::to_string(takes.size());
    takes.push_back(*std::move(take));
  }
  make_names_unique(takes, "clip", scene.document.file(), scene.diagnostics);
  return takes;
}

}  // namespace animkiln::importers::fbx
