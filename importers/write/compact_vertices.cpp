#include "importers/write/compact_vertices.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

namespace animkiln::importers {
namespace {

/// Points of `width` numbers as shares of the box round them, in `slots` numbers each.
struct BoxedPoints {
  std::vector<std::uint16_t> shares;
  std::array<float, 3> offset{}, scale{};

  template <class Point>
  BoxedPoints(const std::vector<Point>& points, std::size_t slots) : shares(points.size() * slots) {
    constexpr std::size_t width = sizeof(Point) / sizeof(float);
    for (std::size_t axis = 0; axis < width && !points.empty(); ++axis) {
      const auto of = [&](const Point& point) {
        return std::bit_cast<std::array<float, width>>(point)[axis];
      };
      const auto [low, high] = std::ranges::minmax(points, {}, of);
      offset[axis] = of(low);
      scale[axis] = of(high) - of(low);
      for (std::size_t i = 0; i < points.size() && scale[axis] > 0; ++i)
        shares[i * slots + axis] = static_cast<std::uint16_t>(
            meshopt_quantizeUnorm((of(points[i]) - offset[axis]) / scale[axis], 16));
    }
  }
};

template <class Small, class Large, class Convert>
std::vector<Small> converted(const std::vector<Large>& numbers, Convert convert) {
  std::vector<Small> small(numbers.size());
  std::ranges::transform(numbers, small.begin(),
                         [&](Large number) { return static_cast<Small>(convert(number)); });
  return small;
}

/// Empty, with the numbers left as they are, if one of them does not fit. The largest is kept free,
/// since as an index it restarts a strip.
template <class Small, class Large>
std::vector<Small> take_if_small(std::vector<Large>& numbers) {
  if (std::ranges::any_of(numbers,
                          [](Large number) { return number >= std::numeric_limits<Small>::max(); }))
    return {};
  return converted<Small>(std::exchange(numbers, {}), std::identity());
}

/// Each vertex's sum to 255: what rounding down leaves goes to those that lost most by it.
std::vector<std::uint8_t> byte_weights(const std::vector<float>& weights, std::size_t influences) {
  std::vector<std::uint8_t> bytes =
      converted<std::uint8_t>(weights, [](float weight) { return weight * 255; });
  for (std::size_t first = 0; first < bytes.size(); first += influences) {
    const std::span own = std::span(bytes).subspan(first, influences);
    const auto lost = [&](const std::uint8_t& byte) {
      return weights[&byte - bytes.data()] * 255 - static_cast<float>(byte);
    };
    for (int sum = std::accumulate(own.begin(), own.end(), 0); sum < 255; ++sum)
      ++*std::ranges::max_element(own, {}, lost);
  }
  return bytes;
}

}  // namespace

flatbuffers::Offset<schema::CompactVertices> write_compact(flatbuffers::FlatBufferBuilder& builder,
                                                           VertexArrays& arrays,
                                                           std::size_t influences) {
  const auto snorm = [](float number) { return meshopt_quantizeSnorm(number, 8); };
  const BoxedPoints positions(arrays.positions, 4), uvs(arrays.uvs, 2);
  std::vector<float> padded;
  for (const Vec3 normal : arrays.normals)
    padded.insert(padded.end(), {normal.x, normal.y, normal.z, 0});
  const auto normals = converted<std::int8_t>(padded, snorm);
  const auto tangents = converted<std::int8_t>(arrays.tangents, snorm);
  const auto colors = converted<std::uint16_t>(
      arrays.colors, [](float number) { return meshopt_quantizeUnorm(number, 16); });
  const auto weights = byte_weights(arrays.weights, influences);
  const auto bones = take_if_small<std::uint8_t>(arrays.bones);
  const auto indices = take_if_small<std::uint16_t>(arrays.indices);
  arrays = {.bones = std::move(arrays.bones), .indices = std::move(arrays.indices)};

  const auto position_offset = std::bit_cast<schema::Vec3>(positions.offset);
  const auto position_scale = std::bit_cast<schema::Vec3>(positions.scale);
  const schema::Vec2 uv_offset(uvs.offset[0], uvs.offset[1]), uv_scale(uvs.scale[0], uvs.scale[1]);
  const auto any = [](const auto& numbers) { return numbers.empty() ? nullptr : &numbers; };
  return schema::CreateCompactVerticesDirect(
      builder, &positions.shares, &position_offset, &position_scale, &normals, any(uvs.shares),
      &uv_offset, &uv_scale, any(colors), any(tangents), any(bones), any(weights), any(indices));
}

}  // namespace animkiln::importers
