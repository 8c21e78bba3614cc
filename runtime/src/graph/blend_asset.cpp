#include <animkiln/blend.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "schemas/blend_generated.h"

namespace animkiln {

struct detail::StoredBlendNode {
  static constexpr std::uint16_t none = 0xFFFF;
  static constexpr std::uint32_t unsynced = 1;

  Vec2 at;
  float offset = 0;
  std::uint16_t end = 0;
  std::uint16_t clip = none;
  std::uint16_t x = none;
  std::uint16_t y = none;
  std::uint32_t flags = 0;
};

namespace {

using Stored = detail::StoredBlendNode;

struct Flattened {
  std::vector<Stored> nodes;
  std::vector<std::string> clips;
  std::vector<std::string> parameters;
};

std::uint16_t index_in(std::vector<std::string>& names, const std::string& name) {
  if (name.empty()) return Stored::none;
  const auto index = std::find(names.begin(), names.end(), name) - names.begin();
  if (index == std::ssize(names)) names.push_back(name);
  return static_cast<std::uint16_t>(index);
}

void flatten(const BlendTree& tree, Flattened& out) {
  const std::size_t index = out.nodes.size();
  if (index > max_blend_nodes) return;  // Enough for `Blend::from` to refuse it.
  out.nodes.push_back({.at = tree.at,
                       .offset = tree.offset,
                       .clip = index_in(out.clips, tree.clip),
                       .x = index_in(out.parameters, tree.x),
                       .y = index_in(out.parameters, tree.y),
                       .flags = tree.sync ? 0 : Stored::unsynced});
  for (const BlendTree& child : tree.children) flatten(child, out);
  out.nodes[index].end = static_cast<std::uint16_t>(out.nodes.size());
}

/// What is wrong with a space's children, or null.
const char* problem_in_children(std::span<const Stored> nodes, std::size_t index) {
  const Stored& space = nodes[index];
  for (std::size_t i = index + 1; i < space.end; i = nodes[i].end) {
    if (nodes[i].end <= i || nodes[i].end > space.end) return "is damaged";
    for (std::size_t j = index + 1; j < i; j = nodes[j].end) {
      const bool same_y = space.y == Stored::none || nodes[i].at.y == nodes[j].at.y;
      if (nodes[i].at.x == nodes[j].at.x && same_y) return "has two clips at one point of a space";
    }
  }
  return nullptr;
}

const char* problem_in_node(std::span<const Stored> nodes, std::size_t index, std::size_t clips,
                            std::size_t parameters) {
  const Stored& node = nodes[index];
  if (node.end <= index || node.end > nodes.size()) return "is damaged";
  if (!is_finite(node.at) || !std::isfinite(node.offset)) return "has a number that is not finite";
  const bool is_space = node.end > index + 1;
  if (is_space == (node.clip != Stored::none)) return "needs a clip or else children in each node";
  if (!is_space) return node.clip < clips ? nullptr : "is damaged";
  if (node.x >= parameters || (node.y != Stored::none && node.y >= parameters)) {
    return "has a space without a parameter";
  }
  return problem_in_children(nodes, index);
}

/// The two children round `value` share `total`; outside their range the nearest has it all.
void weigh_line(const Stored* nodes, std::size_t space, double value, float total, float* out) {
  std::size_t below = 0;
  std::size_t above = 0;
  for (std::size_t i = space + 1; i < nodes[space].end; i = nodes[i].end) {
    const float at = nodes[i].at.x;
    if (at <= value) {
      if (below == 0 || at > nodes[below].at.x) below = i;
    } else if (above == 0 || at < nodes[above].at.x) {
      above = i;
    }
  }
  if (below == 0 || above == 0) {
    out[below + above] = total;
    return;
  }
  const double low = nodes[below].at.x;
  const auto share = static_cast<float>((value - low) / (nodes[above].at.x - low));
  out[below] = total * (1 - share);
  out[above] = total * share;
}

/// Gradient bands. Where the point falls between two children limits both: one to the part of the
/// way that is left, and the other to the part that is gone. Doubles hold any product of floats.
void weigh_plane(const Stored* nodes, std::size_t space, double x, double y, float total,
                 float* out) {
  // Gathered as they come, so that the inner loop follows no links and can run in SIMD lanes.
  std::array<double, max_blend_nodes> xs;
  std::array<double, max_blend_nodes> ys;
  std::array<double, max_blend_nodes> weights;
  std::size_t count = 0;
  for (std::size_t i = space + 1; i < nodes[space].end; i = nodes[i].end, ++count) {
    const double own_x = xs[count] = nodes[i].at.x;
    const double own_y = ys[count] = nodes[i].at.y;
    double most_gone = 0;
    for (std::size_t j = 0; j < count; ++j) {
      const double toward_x = xs[j] - own_x;
      const double toward_y = ys[j] - own_y;
      const double gone = ((x - own_x) * toward_x + (y - own_y) * toward_y) /
                          (toward_x * toward_x + toward_y * toward_y);
      most_gone = std::max(most_gone, gone);
      weights[j] = std::min(weights[j], gone);
    }
    weights[count] = 1 - most_gone;
  }
  double sum = 0;
  // Whether it is above 0 differs from one character to the next, so a branch would often miss.
  for (std::size_t j = 0; j < count; ++j)
    sum += weights[j] = (weights[j] + std::abs(weights[j])) / 2;
  // The nearest child has at least a half, unless rounding lost it at an absurd distance.
  if (sum == 0) sum = weights[0] = 1;
  for (std::size_t i = space + 1, j = 0; j < count; i = nodes[i].end, ++j)
    out[i] = static_cast<float>(weights[j] / sum) * total;
}

}  // namespace

EncodedAsset encode(const BlendDesc& desc) {
  Flattened flat;
  flatten(desc.tree, flat);
  flatbuffers::FlatBufferBuilder builder;
  const auto nodes = detail::write_structs<schema::BlendNode>(builder, flat.nodes);
  const auto clips = builder.CreateVectorOfStrings(flat.clips);
  const auto parameters = builder.CreateVectorOfStrings(flat.parameters);
  const auto model = builder.CreateString(desc.model);
  return detail::finish_asset(
      builder, schema::CreateBlend(builder, nodes, clips, parameters, model), Blend::asset_kind);
}

Result<Blend> Blend::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Blend>(asset, asset_kind);
  if (!root) return root.error();
  const std::span<const Stored> nodes = detail::array<Stored>((*root)->nodes());
  const std::size_t parameters = detail::count((*root)->parameters());
  if (nodes.size() > max_blend_nodes || parameters > max_blend_nodes) {
    return asset.error("has more than " + std::to_string(max_blend_nodes) + " clips and spaces");
  }
  if (nodes.empty() || nodes[0].end != nodes.size()) return asset.error("is damaged");
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const char* problem = problem_in_node(nodes, i, detail::count((*root)->clips()), parameters);
    if (problem != nullptr) return asset.error(problem);
  }
  Blend blend(asset);
  blend.nodes_ = nodes.data();
  blend.node_count_ = nodes.size();
  blend.parameter_count_ = parameters;
  return blend;
}

std::string_view Blend::model() const {
  return detail::to_view(detail::root<schema::Blend>(*this).model());
}

std::pair<float, float> Blend::range(std::size_t parameter) const {
  float low = HUGE_VALF, high = -HUGE_VALF;
  for (std::size_t i = 0; i < node_count(); ++i) {
    const BlendNode space = node(i);
    if (space.x != parameter && space.y != parameter) continue;
    for (std::size_t child = i + 1; child < space.end; child = node(child).end) {
      const float place = space.x == parameter ? node(child).at.x : node(child).at.y;
      low = std::min(low, place);
      high = std::max(high, place);
    }
  }
  return low <= high ? std::pair(low, high) : std::pair(0.0F, 0.0F);
}

std::string_view Blend::parameter(std::size_t index) const {
  if (index >= parameter_count_) return {};
  const auto& names = *detail::root<schema::Blend>(*this).parameters();
  return detail::to_view(names.Get(static_cast<flatbuffers::uoffset_t>(index)));
}

BlendNode Blend::node(std::size_t index) const {
  if (index >= node_count_) return {};
  const Stored& stored = nodes_[index];
  BlendNode node{.at = stored.at,
                 .offset = stored.offset,
                 .sync = (stored.flags & Stored::unsynced) == 0,
                 .end = stored.end};
  if (stored.clip != Stored::none) {
    node.clip = detail::to_view(detail::root<schema::Blend>(*this).clips()->Get(stored.clip));
    return node;
  }
  node.x = stored.x;
  if (stored.y != Stored::none) node.y = stored.y;
  return node;
}

bool Blend::weights(std::span<const float> parameters, std::span<float> out) const {
  if (out.size() < node_count_) return false;
  const auto value = [&](std::size_t index) {
    return index < parameters.size() && std::isfinite(parameters[index]) ? parameters[index] : 0;
  };
  std::fill_n(out.begin(), node_count_, 0.0F);
  out[0] = 1;
  for (std::size_t i = 0; i < node_count_; ++i) {
    const Stored& node = nodes_[i];
    if (node.clip != Stored::none || out[i] == 0) continue;
    if (node.y == Stored::none) {
      weigh_line(nodes_, i, value(node.x), out[i], out.data());
    } else {
      weigh_plane(nodes_, i, value(node.x), value(node.y), out[i], out.data());
    }
  }
  return true;
}

}  // namespace animkiln
