#include "importers/fbx/shapes.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace animkiln::importers::fbx {
namespace {

struct Offset {
  glm::dvec3 position{0}, normal{0};
};
using Offsets = std::map<std::uint32_t, Offset>;  // By control point.

/// A shape and the percentage at which it shows whole. No shape is the mesh itself, at 0.
struct Stop {
  double percent = 0;
  const Record* shape = nullptr;
  std::string_view name;
};

/// In rising order, without two at one percentage.
std::vector<Stop> stops_of(const std::vector<const Object*>& shapes, std::vector<double> percents) {
  const auto count = static_cast<double>(shapes.size());
  const auto usable = [](double percent) { return std::isfinite(percent) && percent != 0; };
  const bool stated =
      percents.size() == shapes.size() && std::all_of(percents.begin(), percents.end(), usable);
  std::vector<Stop> stops(1);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    stops.push_back({stated ? percents[i] : 100 * static_cast<double>(i + 1) / count,
                     shapes[i]->record, shapes[i]->name});
  }
  std::stable_sort(stops.begin(), stops.end(),
                   [](const Stop& a, const Stop& b) { return a.percent < b.percent; });
  const auto same = [](const Stop& a, const Stop& b) { return a.percent == b.percent; };
  stops.erase(std::unique(stops.begin(), stops.end(), same), stops.end());
  return stops;
}

MorphRule in_between_rule(int channel, const std::vector<Stop>& stops, std::size_t i) {
  // An in-between always has a stop above it. The lowest one mirrors that side, which makes its
  // weight go on rising below it.
  const double peak = stops[i].percent, above = stops[i + 1].percent;
  return {.channel = channel,
          .below = i == 0 ? above : stops[i - 1].percent,
          .peak = peak,
          .above = above,
          .in_between = true,
          .open_below = i <= 1,
          .open_above = i + 2 == stops.size()};
}

class ShapeReader {
 public:
  ShapeReader(Scene& scene, const std::string& node_name, Surface& surface, BlendShapes& shapes,
              const Place& place)
      : scene_(scene), node_name_(node_name), surface_(surface), shapes_(shapes), place_(place) {
    for (std::uint32_t part = 0; part < surface.parts.size(); ++part) {
      const std::vector<std::uint32_t>& points = surface.parts[part].point_of_vertex;
      for (std::uint32_t i = 0; i < points.size(); ++i) uses_.push_back({points[i], part, i});
    }
    std::sort(uses_.begin(), uses_.end());
  }

  void add_channel(const Object& object) {
    const std::vector<const Object*> shapes = object.parts("Geometry", "Shape");
    if (shapes.empty()) return;
    const double rest = (*object.record)["DeformPercent"].number();
    const int channel = channel_index({&object, "DeformPercent"}, rest);
    std::vector<double> full_weights = scene_.document.numbers((*object.record)["FullWeights"]);
    const std::vector<Stop> stops = stops_of(shapes, full_weights);
    // Blender stores a lone shape's vertex group there: a percentage for each of its vertices.
    if (shapes.size() > 1 || full_weights.size() == 1) full_weights.clear();

    const Stop& last = stops.back().shape != nullptr ? stops.back() : stops[stops.size() - 2];
    Offsets main;
    add_offsets(last, 100 / last.percent, full_weights, main);
    add_morph(last, {channel}, main);
    for (std::size_t i = 0; i < stops.size(); ++i) {
      if (stops[i].shape == nullptr || &stops[i] == &last) continue;
      Offsets correction;
      add_offsets(stops[i], 1, {}, correction);
      add_offsets(last, -stops[i].percent / last.percent, {}, correction);
      add_morph(stops[i], in_between_rule(channel, stops, i), correction);
    }
  }

  /// Version 7100 keeps a shape inside its geometry, and its percentage in a property of its name.
  void add_inner_shape(const Object& geometry, const Record& shape) {
    const Stop stop{100, &shape, shape.string()};
    Offsets offsets;
    add_offsets(stop, 1, {}, offsets);
    add_morph(stop, {channel_index({&geometry, stop.name}, 0)}, offsets);
  }

 private:
  struct Use {
    std::uint32_t point = 0, part = 0, vertex = 0;
    auto operator<=>(const Use&) const = default;
  };

  int channel_index(const ShapeProperty& property, double fallback) {
    const auto [entry, added] =
        shapes_.channels.emplace(property, static_cast<int>(shapes_.rest_percents.size()));
    if (added) {
      shapes_.rest_percents.push_back(property.first->properties.number(property.second, fallback));
    }
    return entry->second;
  }

  void add_offsets(const Stop& stop, double factor, const std::vector<double>& percents,
                   Offsets& offsets) {
    Document::Loan loan(scene_.document);
    const std::vector<double> points = loan.numbers((*stop.shape)["Indexes"]);
    const std::vector<double> positions = loan.numbers((*stop.shape)["Vertices"]);
    const std::vector<double> normals = loan.numbers((*stop.shape)["Normals"]);
    loan.spend(points.size(), 4 * sizeof(Offset));  // What the trees of offsets take.
    for (std::size_t i = 0; i < points.size() && !surface_.parts.empty(); ++i) {
      if (!is_index(points[i], surface_.point_count) || i >= positions.size() / 3) {
        scene_.diagnostics.error(
            "index-out-of-range", place_,
            fmt::format("blend shape \"{}\" moves vertex {}, which is out of range", stop.name,
                        points[i]),
            "Make the shape again from the mesh as it is now, and export again.");
        return;
      }
      const double share = percents.size() == points.size() ? factor * percents[i] / 100 : factor;
      Offset& offset = offsets[static_cast<std::uint32_t>(points[i])];
      offset.position += triple(positions, i) * share;
      if (i < normals.size() / 3) offset.normal += triple(normals, i) * share;
    }
  }

  void add_morph(const Stop& stop, const MorphRule& rule, const Offsets& offsets) {
    if (shapes_.morphs.size() == max_morphs) {
      refuse("too-large", place_,
             fmt::format("the model has more than {} blend shapes", max_morphs),
             "Split the model.");
    }
    const auto morph = static_cast<int>(shapes_.morphs.size());
    const std::string name = stop.name.empty() ? std::to_string(added_) : std::string(stop.name);
    ++added_;
    shapes_.morphs.push_back(
        {node_name_ + '/' + name, rule.weight(shapes_.rest_percents[rule.channel])});
    shapes_.rules.push_back(rule);

    std::map<std::uint32_t, std::map<std::uint32_t, const Offset*>> moved;  // By part and vertex.
    bool has_normals = false;
    for (const auto& [point, offset] : offsets) {
      has_normals = has_normals || offset.normal != glm::dvec3(0);
      auto use = std::lower_bound(uses_.begin(), uses_.end(), Use{point});
      for (; use != uses_.end() && use->point == point; ++use)
        moved[use->part][use->vertex] = &offset;
    }
    for (const auto& [part, vertices] : moved) {
      add_target(surface_.parts[part].mesh, morph, vertices, has_normals);
    }
  }

  void add_target(source::Mesh& mesh, int morph,
                  const std::map<std::uint32_t, const Offset*>& vertices, bool has_normals) {
    scene_.document.spend(vertices.size() + 8, 2 * sizeof(Vec3) + sizeof(std::uint32_t));
    const glm::dmat3 linear(surface_.transform);
    const glm::dmat3 for_normals = surface_.normal_transform();
    source::MorphTarget& target = mesh.morph_targets.emplace_back(source::MorphTarget{morph});
    for (const auto& [vertex, offset] : vertices) {
      target.vertices.push_back(vertex);
      target.position_offsets.push_back(source::to_runtime(linear * offset->position));
      if (has_normals && !mesh.normals.empty()) {
        target.normal_offsets.push_back(source::to_runtime(for_normals * offset->normal));
      }
    }
  }

  Scene& scene_;
  const std::string& node_name_;
  Surface& surface_;
  BlendShapes& shapes_;
  const Place& place_;
  std::vector<Use> uses_;  ///< Each vertex, sorted by its control point.
  int added_ = 0;
};

}  // namespace

double MorphRule::weight(double percent) const {
  if (!in_between) return percent / 100;
  const bool is_below = percent < peak;
  const double weight = 1 - (percent - peak) / ((is_below ? below : above) - peak);
  return (is_below ? open_below : open_above) ? weight : std::max(weight, 0.0);
}

void read_blend_shapes(Scene& scene, const std::string& node_name, const Object& geometry,
                       Surface& surface, BlendShapes& shapes, const Place& place) {
  const std::vector<const Object*> deformers = geometry.parts("Deformer", "BlendShape");
  if (deformers.empty() && !(*geometry.record)["Shape"]) return;
  ShapeReader reader(scene, node_name, surface, shapes, place);
  for (const Record& child : geometry.record->children) {
    if (child.name == "Shape" && deformers.empty()) reader.add_inner_shape(geometry, child);
  }
  for (const Object* deformer : deformers) {
    for (const Object* channel : deformer->parts("Deformer", "BlendShapeChannel")) {
      reader.add_channel(*channel);
    }
  }
}

}  // namespace animkiln::importers::fbx
