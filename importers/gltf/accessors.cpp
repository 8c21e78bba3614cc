#include "importers/gltf/accessors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace animkiln::importers::gltf {
namespace {

constexpr std::size_t max_unstored_vectors = std::size_t{1} << 22;

/// Calls `visit` with a zero of the type that a `componentType` names.
template <class Visit>
auto visit_component(const Json& type, const Visit& visit) {
  switch (type.size()) {
    case 5120:
      return visit(std::int8_t{});
    case 5121:
      return visit(std::uint8_t{});
    case 5122:
      return visit(std::int16_t{});
    case 5123:
      return visit(std::uint16_t{});
    case 5125:
      return visit(std::uint32_t{});
    case 5126:
      return visit(float{});
    default:
      type.fail("damaged-file", "is not a component type");
  }
}

/// Elements in a buffer view, whose bounds have been checked.
struct Elements {
  Json type;
  const char* first;
  std::size_t count, width, stride;

  template <class T>
  std::vector<T> read() const {
    std::vector<T> values(count * width);
    visit_component(type, [&]<class Stored>(Stored stored) {
      if constexpr (std::is_integral_v<T> && !std::is_unsigned_v<Stored>) {
        type.fail("damaged-file", "must be an unsigned integer type, for indices");
      } else {
        T* out = values.data();
        for (std::size_t element = 0; element < count; ++element) {
          for (std::size_t part = 0; part < width; ++part) {
            std::memcpy(&stored, first + element * stride + part * sizeof stored, sizeof stored);
            *out++ = static_cast<T>(stored);
          }
        }
      }
    });
    return values;
  }
};

/// `owner` has the `bufferView` and the `byteOffset`.
Elements locate(Buffers& buffers, const Json& owner, const Json& type, std::size_t count,
                std::size_t width) {
  const Buffers::View view = buffers.view(owner["bufferView"]);
  const std::size_t size = width * visit_component(type, [](auto zero) { return sizeof zero; });
  const std::size_t stride = view.stride == 0 ? size : view.stride;
  const std::size_t offset = owner["byteOffset"].size(0);
  if (stride < size) owner.fail("damaged-file", "has elements wider than its view's byteStride");
  if (count == 0) return {type, nullptr, 0, width, stride};
  if (offset > view.bytes.size() ||
      std::uint64_t{count - 1} * stride + size > view.bytes.size() - offset) {
    owner.fail("index-out-of-range",
               fmt::format("claims {} elements, more than its view of {} bytes holds", count,
                           view.bytes.size()));
  }
  return {type, view.bytes.data() + offset, count, width, stride};
}

}  // namespace

template <class T>
std::vector<T> Accessors::read(const Json& accessor, std::size_t width) {
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : fmt::format("VEC{}", width);
  if (accessor["type"].string() != type) {
    accessor["type"].fail("damaged-file", fmt::format("must be {} for this use", type));
  }
  const std::size_t count = accessor["count"].size();
  std::optional<Elements> stored;
  if (accessor["bufferView"]) {
    stored = locate(buffers_, accessor, accessor["componentType"], count, width);
  } else if (width > 1 && count > max_unstored_vectors) {
    accessor.fail("too-large",
                  fmt::format("claims {} elements without a bufferView, and the limit is {}", count,
                              max_unstored_vectors));
  }
  document_.spend(accessor, std::uint64_t{count} * width * sizeof(T));
  std::vector<T> values = stored ? stored->read<T>() : std::vector<T>(count * width);
  if (accessor["sparse"]) overwrite_sparse(accessor, width, values);
  return values;
}

template <class T>
void Accessors::overwrite_sparse(const Json& accessor, std::size_t width, std::vector<T>& values) {
  const Json sparse = accessor["sparse"];
  const std::size_t count = sparse["count"].size(), elements = values.size() / width;
  if (count > elements) sparse.fail("index-out-of-range", "claims more elements than its accessor");
  const auto places =
      locate(buffers_, sparse["indices"], sparse["indices"]["componentType"], count, 1)
          .read<std::uint32_t>();
  const auto changes =
      locate(buffers_, sparse["values"], accessor["componentType"], count, width).read<T>();
  for (std::size_t i = 0; i < count; ++i) {
    if (places[i] >= elements) {
      sparse.fail(
          "index-out-of-range",
          fmt::format("has the index {}, out of range for {} elements", places[i], elements));
    }
    std::copy_n(&changes[i * width], width, &values[places[i] * width]);
  }
}

std::vector<float> Accessors::unchecked_floats(const Json& reference, std::size_t width) {
  std::vector<float> values = read<float>((*this)[reference], width);
  normalize_floats((*this)[reference], values);
  return values;
}

std::vector<float> Accessors::floats(const Json& reference, std::size_t width) {
  std::vector<float> values = unchecked_floats(reference, width);
  require_finite((*this)[reference], values);
  return values;
}

std::vector<std::uint32_t> Accessors::indices(const Json& reference) {
  return read<std::uint32_t>((*this)[reference], 1);
}

bool is_quantized(const Json& accessor) {
  return visit_component(accessor["componentType"],
                         [](auto zero) { return std::is_integral_v<decltype(zero)>; });
}

void normalize_floats(const Json& accessor, std::span<float> values) {
  if (is_quantized(accessor) && accessor["normalized"].flag()) {
    const float largest = visit_component(accessor["componentType"], [](auto zero) {
      return static_cast<float>(std::numeric_limits<decltype(zero)>::max());
    });
    for (float& value : values) value = std::max(value / largest, -1.0F);
  }
}

void require_finite(const Json& accessor, std::span<const float> values) {
  for (const float value : values) {
    if (std::isfinite(value)) continue;
    accessor.fail("not-finite", fmt::format("holds a number that is not finite ({})", value));
  }
}

}  // namespace animkiln::importers::gltf
