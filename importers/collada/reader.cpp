#include "importers/collada/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/assimp/build_model.h"
#include "importers/check/first_key.h"
#include "importers/collada/takes.h"
#include "importers/process/clip_edits.h"
#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace collada {
namespace {

template <class T>
void sort_unique(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
}

/// A node with curves, and the joints that are its instances.
struct Track {
  TransformStack stack;
  std::vector<int> joints;
};

struct ClipBuilder {
  Document& document;
  Channels& channels;
  const StaticScene& scene;
  const JointSelection& selection;
  std::shared_ptr<const source::Pose> rest;

  std::vector<Track> tracks_of(const Take& take) const {
    std::vector<Track> tracks;
    std::map<pugi::xml_node, std::size_t> indices;
    for (const Channel* channel : take.channels) {
      for (const auto& [node, element, binding] : channel->targets) {
        const auto [entry, is_new] = indices.emplace(node, tracks.size());
        if (is_new) {
          Track& track = tracks.emplace_back(Track{channels.stack_of(node)});
          for (const int instance : scene.instances.at(node))
            track.joints.push_back(selection.joint_of_node[instance]);
          document.spend(4 * track.stack.size() + track.joints.size());
        }
        tracks[entry->second].stack[element].bindings.push_back(binding);
      }
    }
    return tracks;
  }

  source::Clip build(const Take& take) const {
    const ReadContext& context = document.context();
    source::Clip clip{.name = take.name, .file = context.file};
    double first_key = HUGE_VAL;
    for (const Channel* channel : take.channels) {
      if (!channel->curve) continue;
      const std::vector<double>& times = channel->curve->times;
      clip.duration = std::max(clip.duration, times.back());
      if (channel->targets.empty()) continue;
      document.spend(times.size());
      first_key = std::min(first_key, times.front());
      clip.keys.insert(clip.keys.end(), std::lower_bound(times.begin(), times.end(), 0.0),
                       times.end());
      channel->curve->add_steps(clip.steps);
    }
    auto tracks = std::make_shared<const std::vector<Track>>(tracks_of(take));
    for (const Track& track : *tracks) {
      clip.animated_joints.insert(clip.animated_joints.end(), track.joints.begin(),
                                  track.joints.end());
    }
    sort_unique(clip.keys);
    sort_unique(clip.steps);
    sort_unique(clip.animated_joints);
    clip.sample = [tracks, rest_pose = rest](double time, source::Pose& pose) {
      pose = *rest_pose;
      for (const Track& track : *tracks) {
        const source::Transform local = evaluate(track.stack, time);
        for (const int joint : track.joints) pose.joints[joint] = local;
      }
    };

    if (take.end > take.start) {
      // Some exporters count a clip's keys from its start, so that they fill the range already.
      if (std::abs(take.end - take.start - clip.duration) > 1e-3) {
        cut_clip(clip, std::clamp(take.start, 0.0, clip.duration),
                 std::clamp(take.end, 0.0, clip.duration));
      }
    } else if (!tracks->empty()) {
      warn_of_first_key(first_key,
                        {.file = context.file, .subject = fmt::format("clip \"{}\"", take.name)},
                        context.diagnostics);
    }
    return clip;
  }
};

JointSelection select(const StaticScene& scene, std::span<const Take> takes,
                      const ReadContext& context) {
  std::set<pugi::xml_node> animated;
  for (const Take& take : takes) {
    for (const Channel* channel : take.channels) {
      for (const Channel::Target& target : channel->targets) animated.insert(target.node);
    }
  }
  std::vector<SceneNode> nodes = scene_nodes(scene.flat);
  for (const auto& [element, instances] : scene.instances) {
    const std::string_view type = element.attribute("type").value();
    if (type != "JOINT" && !animated.contains(element)) continue;
    for (const int instance : instances) nodes[instance].wanted = true;
  }
  return select_below_root(std::move(nodes), context);
}

}  // namespace
}  // namespace collada

bool looks_like_collada(std::string_view bytes) {
  return decode_file(std::string(bytes.substr(0, 1 << 16))).find("<COLLADA") != std::string::npos;
}

source::Model read_collada(const ReadContext& context) {
  collada::Document document(context);
  collada::StaticScene scene = collada::read_static_scene(document);
  collada::Channels channels(document, scene);
  const std::vector<collada::Take> takes = collada::read_takes(document, channels);
  channels.warn_of_losses();

  const JointSelection selection = collada::select(scene, takes, context);
  source::Model model = build_model(std::move(scene.flat), selection, context);
  const collada::ClipBuilder builder{document, channels, scene, selection,
                                     std::make_shared<const source::Pose>(rest_pose(model))};
  for (const collada::Take& take : takes) model.clips.push_back(builder.build(take));
  make_names_unique(model.clips, "clip", context.file, context.diagnostics);
  return model;
}

}  // namespace animkiln::importers
