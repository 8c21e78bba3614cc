#include "importers/gltf/property_curves.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "importers/source/curve.h"

namespace animkiln::importers::gltf {
namespace {

std::vector<std::string_view> segments_of(std::string_view pointer) {
  std::vector<std::string_view> segments;
  while (pointer.starts_with('/')) {
    pointer.remove_prefix(1);
    segments.push_back(pointer.substr(0, pointer.find('/')));
    pointer.remove_prefix(segments.back().size());
  }
  return segments;
}

/// Those that only group properties are no part of a name.
bool is_grouping(std::string_view segment) {
  return segment == "extensions" || segment == "extras" || segment == "pbrMetallicRoughness" ||
         segment == "perspective" || segment == "orthographic" || segment.starts_with("KHR_") ||
         segment.starts_with("EXT_");
}

/// A camera or a light goes by the first node that has it.
std::string owner_name(Document& document, std::string_view list, std::size_t index) {
  const std::vector<Json> nodes = document["nodes"].items();
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const Json held = list == "cameras" ? nodes[node]["camera"]
                                        : nodes[node]["extensions"]["KHR_lights_punctual"]["light"];
    if (list == "nodes" ? node == index : list != "materials" && held && held.size() == index)
      return document.name_of(nodes[node], "node", node);
  }
  if (list != "materials" && list != "cameras") return {};
  const bool is_material = list == "materials";
  const std::vector<Json> all = document[is_material ? "materials" : "cameras"].items();
  return index < all.size()
             ? document.name_of(all[index], is_material ? "material" : "camera", index)
             : "";
}

}  // namespace

std::optional<std::string> curve_name(Document& document, std::string_view pointer) {
  std::vector<std::string_view> segments = segments_of(pointer);
  std::erase_if(segments, is_grouping);
  if (segments.size() < 3 || segments[2] == "weights") return std::nullopt;
  const std::string_view list = segments[0];
  if (list != "nodes" && list != "materials" && list != "cameras" && list != "lights")
    return std::nullopt;
  std::size_t index = SIZE_MAX;
  std::from_chars(segments[1].data(), segments[1].data() + segments[1].size(), index);
  const std::string owner = owner_name(document, list, index);
  if (owner.empty()) return std::nullopt;
  return fmt::format("{}/{}", owner, fmt::join(segments.begin() + 2, segments.end(), "/"));
}

std::vector<source::Curve> trace_channel(const std::string& name, source::Channel channel) {
  const std::size_t width = channel.width;
  source::Pose pose{.morphs = std::vector<double>(width)};
  channel.path = source::Channel::Path::morphs;
  const source::Clip clip =
      source::make_keyed_clip({std::move(channel)}, std::make_shared<const source::Pose>(pose));
  std::vector<source::Curve> curves;
  for (std::size_t part = 0; part < width; ++part) {
    const auto value = [&](double time) {
      clip.sample(time, pose);
      return pose.morphs[part];
    };
    curves.push_back(source::trace_curve(width > 1 ? name + '.' + "xyzw"[part] : name, value,
                                         clip.duration, clip.keys));
  }
  return curves;
}

}  // namespace animkiln::importers::gltf
