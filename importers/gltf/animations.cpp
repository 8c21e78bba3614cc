#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "importers/check/first_key.h"
#include "importers/gltf/scene.h"
#include "importers/process/select_joints.h"
#include "importers/source/keyed_clip.h"

namespace animkiln::importers::gltf {
namespace {

using source::Channel;
using Times = std::shared_ptr<const std::vector<double>>;
using Values = std::shared_ptr<const std::vector<float>>;

struct Target {
  std::optional<std::size_t> node;
  std::string_view path;
};

/// Follows KHR_animation_pointer where it leads to a node.
Target read_target(const Json& channel, std::size_t node_count) {
  const Json target = channel["target"];
  if (target["node"]) return {target["node"].index(node_count), target["path"].text()};
  const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
  const std::string_view text = pointer.text("no node");
  if (!text.starts_with("/nodes/")) return {.path = text};
  const char* end = text.data() + text.size();
  std::size_t node = node_count;
  const char* rest = std::from_chars(text.data() + 7, end, node).ptr;
  if (node >= node_count || rest == end)
    pointer.fail("index-out-of-range", "names no node's property");
  return {node, {rest + 1, end}};
}

Channel::Interpolation read_interpolation(const Json& json) {
  const std::string_view name = json.text("LINEAR");
  if (name == "LINEAR") return Channel::Interpolation::linear;
  if (name == "STEP") return Channel::Interpolation::step;
  if (name == "CUBICSPLINE") return Channel::Interpolation::cubic;
  json.fail("damaged-file", fmt::format("is \"{}\", not LINEAR, STEP or CUBICSPLINE", name));
}

class AnimationReader {
 public:
  AnimationReader(Document& document, Accessors& accessors, const Scene& scene)
      : document_(document),
        accessors_(accessors),
        scene_(scene),
        rest_(std::make_shared<const source::Pose>(source::rest_pose(scene.model))) {}

  source::Clip read(const Json& animation, const std::string& name) {
    const std::string clip_subject = subject("clip", name);
    const std::vector<Json> samplers = animation["samplers"].items();
    std::vector<Channel> channels;
    std::set<std::string_view> unread;
    for (const Json& json : animation["channels"].items()) {
      document_.attempt(clip_subject, [&] {
        const Target target = read_target(json, scene_.nodes.size());
        if (std::optional<Channel> channel = bind(target)) {
          read_keys(json["sampler"].among(samplers), *channel);
          channels.push_back(*std::move(channel));
        } else {
          unread.insert(target.path);
        }
      });
    }
    if (!unread.empty()) {
      document_.warn("ignored-curve", clip_subject,
                     fmt::format("curves that drive no joint or morph target are left out, such as "
                                 "that for \"{}\"",
                                 *unread.begin()),
                     "Animate such a property with a clip in a definitions file.");
    }
    const ReadContext& context = document_.context();
    warn_of_first_key(channels, {.file = context.file, .subject = clip_subject},
                      context.diagnostics);
    pay_for_keys(animation, channels);
    return source::make_keyed_clip(std::move(channels), rest_);
  }

 private:
  std::optional<Channel> bind(const Target& target) const {
    if (!target.node) return std::nullopt;
    const int joint = scene_.joint_of_node[*target.node];
    const auto [first, count] = scene_.morphs_of_joint[joint];
    using enum Channel::Path;
    if (target.path == "translation") return Channel{.path = position, .joint = joint};
    if (target.path == "rotation") return Channel{.path = rotation, .joint = joint, .width = 4};
    if (target.path == "scale") return Channel{.path = scale, .joint = joint};
    if (target.path != "weights" || count == 0) return std::nullopt;
    return Channel{.path = morphs, .joint = joint, .first_morph = first, .width = count};
  }

  void read_keys(const Json& sampler, Channel& channel) {
    channel.interpolation = read_interpolation(sampler["interpolation"]);
    channel.times = read_times(sampler["input"]);
    const std::size_t width = channel.path == Channel::Path::morphs ? 1 : channel.width;
    const std::size_t rows = channel.interpolation == Channel::Interpolation::cubic ? 3 : 1;
    const std::uint64_t needed =
        std::uint64_t{channel.times->size()} * rows * channel.width / width;
    const Json output = sampler["output"];
    if (const std::size_t count = accessors_[output]["count"].size(); count != needed) {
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
      bytes += sizeof(Channel) + channel.times->size() * (is_new || may_step ? sizeof(double) : 1);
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
};

std::string clip_name(const Json& animation, std::size_t index) {
  return std::string(animation["name"].text(fmt::format("animation_{}", index)));
}

}  // namespace

std::vector<std::size_t> animated_nodes(Document& document, std::size_t node_count) {
  std::vector<std::size_t> nodes;
  const std::vector<Json> animations = document["animations"].items();
  for (std::size_t i = 0; i < animations.size(); ++i) {
    const std::string clip_subject = subject("clip", clip_name(animations[i], i));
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
    const std::string name = clip_name(animation, clips.size());
    source::Clip& clip = clips.emplace_back(reader.read(animation, name));
    clip.name = name;
    clip.file = context.file;
  }
  make_names_unique(clips, "clip", context.file, context.diagnostics);
}

}  // namespace animkiln::importers::gltf
