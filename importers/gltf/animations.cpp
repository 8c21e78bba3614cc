#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <set>

#include "importers/check/first_key.h"
#include "importers/gltf/property_curves.h"
#include "importers/gltf/scene.h"
#include "importers/process/select_joints.h"
#include "importers/source/keyed_clip.h"

namespace animkiln::importers::gltf {
namespace {

using source::Channel;
using Times = std::shared_ptr<const std::vector<double>>;
using Values = std::shared_ptr<const std::vector<float>>;

/// A property of a node or of a mesh. With neither, `path` is the whole pointer.
struct Target {
  std::optional<std::size_t> node, mesh;
  std::string_view path;
};

/// Takes `prefix` and the index that follows it off the front of a pointer.
std::optional<std::size_t> take_index(std::string_view& pointer, std::string_view prefix) {
  if (!pointer.starts_with(prefix)) return std::nullopt;
  std::size_t index = SIZE_MAX;
  const char* end = pointer.data() + pointer.size();
  const char* rest = std::from_chars(pointer.data() + prefix.size(), end, index).ptr;
  pointer = {rest == end ? end : rest + 1, end};
  return index;
}

/// Follows KHR_animation_pointer where it leads to a node, or to a mesh's weights.
Target read_target(const Json& channel, std::size_t node_count) {
  const Json target = channel["target"];
  if (target["node"] && target["path"].string() != "pointer") {
    return {.node = target["node"].index(node_count), .path = target["path"].string()};
  }
  const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
  Target found{.path = pointer.string("no node")};
  found.node = take_index(found.path, "/nodes/");
  if (!found.node) {
    found.mesh = take_index(found.path, "/meshes/");
  } else if (*found.node >= node_count || found.path.empty()) {
    pointer.fail("index-out-of-range", "names no node's property");
  }
  return found;
}

std::optional<Channel::Interpolation> interpolation_named(std::string_view name) {
  if (name == "LINEAR") return Channel::Interpolation::linear;
  if (name == "STEP") return Channel::Interpolation::step;
  if (name == "CUBICSPLINE") return Channel::Interpolation::cubic;
  return std::nullopt;
}

class AnimationReader {
 public:
  AnimationReader(Document& document, Accessors& accessors, const Scene& scene)
      : document_(document),
        accessors_(accessors),
        scene_(scene),
        rest_(std::make_shared<const source::Pose>(source::rest_pose(scene.model))) {
    for (int joint = 0; joint < std::ssize(scene.morphs_of_joint); ++joint) {
      const Json& node = scene.nodes[scene.node_of_joint[joint]];
      if (scene.morphs_of_joint[joint].count == 0 || node["weights"]) continue;
      joints_with_mesh_weights_[node["mesh"].size()].push_back(joint);
    }
  }

  source::Clip read(const Json& animation, const std::string& name) {
    const std::string clip_subject = subject("clip", name);
    const std::vector<Json> samplers = animation["samplers"].items();
    std::vector<Channel> channels, node_channels;
    std::set<std::string_view> unread;
    std::vector<source::Curve> curves;
    double unread_end = 0;
    has_odd_interpolation_ = false;
    for (const Json& json : animation["channels"].items()) {
      document_.attempt(clip_subject, [&] {
        const Target target = read_target(json, scene_.nodes.size());
        std::vector<Channel> bound = bind(target);
        document_.spend(json, bound.size() * sizeof(Channel));
        for (Channel& channel : bound) {
          read_keys(json["sampler"].among(samplers), channel);
          (target.node ? node_channels : channels).push_back(std::move(channel));
        }
        if (!bound.empty()) return;
        bool is_read = false;
        document_.tolerate(clip_subject, "that curve is left out", [&] {
          const Json& sampler = json["sampler"].among(samplers);
          unread_end = std::max(unread_end, read_times(sampler["input"])->back());
          is_read = read_curves(json, sampler, curves);
        });
        if (!is_read) unread.insert(target.path);
      });
    }
    // The later channel wins, and a node's weights come before its mesh's.
    channels.insert(channels.end(), node_channels.begin(), node_channels.end());
    if (has_odd_interpolation_) {
      document_.warn("repaired-data", clip_subject,
                     "an interpolation is not spelt LINEAR, STEP or CUBICSPLINE; one that is no "
                     "word is read as CUBICSPLINE if its keys have tangents, and else as LINEAR",
                     "Export the model again, with a newer exporter.");
    }
    if (!unread.empty()) {
      document_.warn(
          "ignored-curve", clip_subject,
          fmt::format("curves that drive nothing that a clip can hold are left out, such as "
                      "that for \"{}\"",
                      *unread.begin()),
          "Animate such a property with a clip in a definitions file.");
    }
    const ReadContext& context = document_.context();
    warn_of_first_key(channels, {.file = context.file, .subject = clip_subject},
                      context.diagnostics);
    pay_for_keys(animation, channels);
    source::Clip clip = source::make_keyed_clip(std::move(channels), rest_);
    clip.duration = std::max(clip.duration, unread_end);
    clip.curves = std::move(curves);
    return clip;
  }

 private:
  /// False if the channel is no pointer to a number or a vector that a curve can be named for.
  bool read_curves(const Json& json, const Json& sampler, std::vector<source::Curve>& curves) {
    const std::optional<std::string> name = curve_name(
        document_, json["target"]["extensions"]["KHR_animation_pointer"]["pointer"].string());
    constexpr std::string_view types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    if (!name) return false;
    const auto* type = std::ranges::find(types, accessors_[sampler["output"]]["type"].string());
    if (type == std::end(types)) return false;
    Channel channel{.width = static_cast<std::size_t>(type - types) + 1};
    read_keys(sampler, channel);
    document_.spend(json, channel.values->size() * sizeof(source::Curve::Key));
    for (source::Curve& curve : trace_channel(*name, std::move(channel))) {
      std::erase_if(curves, [&](const source::Curve& old) { return old.name == curve.name; });
      document_.spend(json, curve.keys.size() * sizeof(source::Curve::Key));
      curves.push_back(std::move(curve));
    }
    return true;
  }

  std::optional<Channel> bind(int joint, std::string_view path) const {
    const auto [first, count] = scene_.morphs_of_joint[joint];
    using enum Channel::Path;
    if (path == "translation") return Channel{.path = position, .joint = joint};
    if (path == "rotation") return Channel{.path = rotation, .joint = joint, .width = 4};
    if (path == "scale") return Channel{.path = scale, .joint = joint};
    if (path == "weights" && count > 0) {
      return Channel{.path = morphs, .joint = joint, .first_morph = first, .width = count};
    }
    const std::optional<std::size_t> weight = take_index(path, "weights/");
    if (!weight || *weight >= count || !path.empty()) return std::nullopt;
    return Channel{.path = morphs, .joint = joint, .first_morph = first + *weight, .width = 1};
  }

  /// A channel, still without keys, for each joint that the target drives.
  std::vector<Channel> bind(const Target& target) {
    std::vector<int> joints;
    if (target.node) joints = {scene_.joint_of_node[*target.node]};
    if (target.mesh && target.path.starts_with("weights")) {
      joints = joints_with_mesh_weights_[*target.mesh];
    }
    std::vector<Channel> channels;
    for (const int joint : joints) {
      if (const std::optional<Channel> channel = bind(joint, target.path))
        channels.push_back(*channel);
    }
    return channels;
  }

  Channel::Interpolation read_interpolation(const Json& json, bool has_tangents) {
    if (json && !json.is_string()) {  // Each exporter numbers them in its own way.
      has_odd_interpolation_ = true;
      return has_tangents ? Channel::Interpolation::cubic : Channel::Interpolation::linear;
    }
    std::string name(json.string("LINEAR"));
    if (const auto exact = interpolation_named(name)) return *exact;
    for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    const auto in_capitals = interpolation_named(name);
    if (!in_capitals) {
      json.fail("damaged-file",
                fmt::format("is \"{}\", not LINEAR, STEP or CUBICSPLINE", json.string()));
    }
    has_odd_interpolation_ = true;
    return *in_capitals;
  }

  void read_keys(const Json& sampler, Channel& channel) {
    channel.times = read_times(sampler["input"]);
    const std::size_t width = channel.path == Channel::Path::morphs ? 1 : channel.width;
    const Json output = sampler["output"];
    const std::size_t count = accessors_[output]["count"].size();
    std::uint64_t needed = std::uint64_t{channel.times->size()} * channel.width / width;
    channel.interpolation = read_interpolation(sampler["interpolation"], count == 3 * needed);
    if (channel.interpolation == Channel::Interpolation::cubic) needed *= 3;
    if (count != needed) {
      output.fail("damaged-file", fmt::format("has {} values, but its {} keys need {}", count,
                                              channel.times->size(), needed));
    }
    Values& values = values_[{output.size(), width}];
    if (!values)
      values = std::make_shared<const std::vector<float>>(accessors_.floats(output, width));
    channel.values = values;
  }

  Times read_times(const Json& input) {
    const Json& accessor = accessors_[input];
    Times& times = times_[input.size()];
    if (times) return times;
    const std::size_t count = accessor["count"].size();
    if (count == 0) accessor.fail("damaged-file", "has no keys");
    if (count > max_clip_frames + 1) {
      accessor.fail(
          "too-many-frames",
          fmt::format("claims {} keys, and a clip's limit is {} frames", count, max_clip_frames));
    }
    const std::vector<float> stored = accessors_.floats(input, 1);
    if (const auto key = std::is_sorted_until(stored.begin(), stored.end()); key != stored.end()) {
      accessor.fail("keys-out-of-order",
                    fmt::format("has keys out of order: {} s follows {} s", key[0], key[-1]));
    }
    document_.spend(accessor, count * sizeof(float));
    // Some exporters repeat the times for every curve. Sharing them saves a search for each.
    if (!latest_ || !std::equal(stored.begin(), stored.end(), latest_->begin(), latest_->end())) {
      latest_ = std::make_shared<const std::vector<double>>(stored.begin(), stored.end());
    }
    return times = latest_;
  }

  /// Any number of clips and channels may share one accessor, and each has a cost.
  void pay_for_keys(const Json& animation, const std::vector<Channel>& channels) {
    std::set<Times> timelines;
    std::uint64_t bytes = 4 * sizeof(source::Clip);
    for (const Channel& channel : channels) {
      const bool may_step = channel.interpolation == Channel::Interpolation::step;
      const bool is_new = timelines.insert(channel.times).second;
      bytes += channel.times->size() * (is_new || may_step ? sizeof(double) : 1);
    }
    document_.spend(animation, bytes);
  }

  Document& document_;
  Accessors& accessors_;
  const Scene& scene_;
  std::shared_ptr<const source::Pose> rest_;
  std::map<std::size_t, Times> times_;
  std::map<std::pair<std::size_t, std::size_t>, Values> values_;
  Times latest_;
  /// By mesh, the joints that show it and have no weights of their own.
  std::map<std::size_t, std::vector<int>> joints_with_mesh_weights_;
  bool has_odd_interpolation_ = false;  ///< In the clip that is being read.
};

}  // namespace

std::vector<std::size_t> animated_nodes(Document& document, std::size_t node_count) {
  std::vector<std::size_t> nodes;
  const std::vector<Json> animations = document["animations"].items();
  for (std::size_t i = 0; i < animations.size(); ++i) {
    const std::string clip_subject =
        subject("clip", document.name_of(animations[i], "animation", i));
    for (const Json& channel : animations[i]["channels"].items()) {
      document.attempt(clip_subject, [&] {
        if (const auto node = read_target(channel, node_count).node) nodes.push_back(*node);
      });
    }
  }
  return nodes;
}

void read_animations(Document& document, Accessors& accessors, Scene& scene) {
  const ReadContext& context = document.context();
  AnimationReader reader(document, accessors, scene);
  std::vector<source::Clip>& clips = scene.model.clips;
  for (const Json& animation : document["animations"].items()) {
    const std::string name = document.name_of(animation, "animation", clips.size());
    source::Clip& clip = clips.emplace_back(reader.read(animation, name));
    clip.name = name;
    clip.file = context.file;
  }
  make_names_unique(clips, "clip", context.file, context.diagnostics);
}

}  // namespace animkiln::importers::gltf
