#include "importers/collada/takes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/io/number.h"

namespace animkiln::importers::collada {
namespace {

constexpr int max_animation_depth = 64;

/// An `<animation>`, with the channels of those inside it too.
struct Animation {
  std::string name;  ///< After those of its ancestors, with underscores between.
  std::vector<const Channel*> channels;
  std::size_t own_channels = 0;  ///< These come first.
  std::vector<Animation> children;
};

/// The numbers that channels drive.
class DrivenNumbers {
 public:
  explicit DrivenNumbers(Document& document) : document_(document) {}

  /// Whether none of them was driven before, or is driven twice.
  bool add(std::span<const Channel* const> channels) {
    bool is_free = true;
    document_.spend(channels.size());
    for (const Channel* channel : channels) {
      for (const auto& [node, element, binding] : channel->targets) {
        const unsigned bits = ((1U << binding.count) - 1) << binding.first;
        unsigned& driven = masks_[{node, element}];
        is_free = is_free && (driven & bits) == 0;
        driven |= bits;
      }
    }
    return is_free;
  }

 private:
  Document& document_;
  std::map<std::pair<pugi::xml_node, std::size_t>, unsigned> masks_;
};

class TakeReader {
 public:
  TakeReader(Document& document, Channels& channels) : document_(document), channels_(channels) {}

  std::vector<Take> read() {
    for (const pugi::xml_node library : document_.root().children("library_animation_clips")) {
      for (const pugi::xml_node clip : library.children("animation_clip")) add_clip(clip);
    }
    if (takes_.empty()) add_timeline();
    for (std::size_t i = 0; i < takes_.size(); ++i) {
      if (is_unnamed(takes_[i].name)) takes_[i].name = fmt::format("animation_{}", i);
    }
    return std::move(takes_);
  }

 private:
  static bool is_unnamed(std::string_view name) { return name.empty() || name == "animation"; }

  static double seconds(pugi::xml_attribute attribute) {
    const double value = parse_number(attribute.value()).value_or(0);
    return std::isfinite(value) ? value : 0;
  }

  /// Adds what `element` holds to `animation`.
  void gather(pugi::xml_node element, Animation& animation, int depth) {
    if (depth > max_animation_depth) {
      document_.fail("too-deep", element,
                     fmt::format("animations nest more than {} deep", max_animation_depth));
    }
    for (const pugi::xml_node channel : element.children("channel")) {
      animation.channels.push_back(&channels_.read(channel));
      animation.own_channels = animation.channels.size();
    }
    for (const pugi::xml_node inner : element.children("animation")) {
      Animation child{animation.name + (animation.name.empty() ? "" : "_") +
                      inner.attribute("name").as_string("animation")};
      document_.spend(1 + child.name.size() / 8);
      gather(inner, child, depth + 1);
      if (child.channels.empty()) continue;
      animation.channels.insert(animation.channels.end(), child.channels.begin(),
                                child.channels.end());
      animation.children.push_back(std::move(child));
    }
    document_.spend(animation.channels.size());
  }

  void add_clip(pugi::xml_node clip) {
    Animation all;
    for (const pugi::xml_node instance : clip.children("instance_animation")) {
      const pugi::xml_node element = document_.find("animation", instance.attribute("url").value());
      if (element) gather(element, all, 1);
    }
    const std::string name = clip.attribute("name").value();
    takes_.push_back({name.empty() ? clip.attribute("id").value() : name, std::move(all.channels),
                      seconds(clip.attribute("start")), seconds(clip.attribute("end"))});
  }

  bool can_play_together(std::span<const Channel* const> channels) {
    return DrivenNumbers(document_).add(channels);
  }

  /// An animation names the timeline if it alone groups the channels.
  static std::string timeline_name(const Animation& animation) {
    const auto is_group = [](const Animation& child) { return child.channels.size() > 1; };
    if (std::ranges::none_of(animation.children, is_group)) return animation.name;
    if (animation.children.size() > 1 || animation.own_channels > 0) return {};
    return timeline_name(animation.children[0]);
  }

  void add_timeline() {
    Animation all;
    for (const pugi::xml_node library : document_.root().children("library_animations"))
      gather(library, all, 0);
    if (can_play_together(all.channels)) {
      takes_.push_back({timeline_name(all), all.channels});
    } else {
      add_alternatives(all);
    }
    std::erase_if(takes_, [](const Take& take) {
      return std::ranges::all_of(take.channels,
                                 [](const Channel* channel) { return channel->targets.empty(); });
    });
  }

  void add_alternatives(const Animation& animation) {
    if (animation.own_channels > 0)
      add_to_a_take(animation.name, std::span(animation.channels).first(animation.own_channels));
    for (const Animation& child : animation.children) {
      if (can_play_together(child.channels)) {
        add_to_a_take(child.name, child.channels);
      } else {
        add_alternatives(child);
      }
    }
  }

  /// They join the first take of that name that has room for them.
  void add_to_a_take(const std::string& name, std::span<const Channel* const> channels) {
    for (Take& take : takes_) {
      document_.spend(1);
      if (take.name != name) continue;
      DrivenNumbers driven(document_);
      driven.add(take.channels);
      if (!driven.add(channels)) continue;
      take.channels.insert(take.channels.end(), channels.begin(), channels.end());
      return;
    }
    takes_.push_back({name, {channels.begin(), channels.end()}});
  }

  Document& document_;
  Channels& channels_;
  std::vector<Take> takes_;
};

}  // namespace

std::vector<Take> read_takes(Document& document, Channels& channels) {
  return TakeReader(document, channels).read();
}

}  // namespace animkiln::importers::collada
