#include "importers/collada/transform_stack.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace animkiln::importers::collada {
namespace {

using Kind = TransformElement::Kind;
using Numbers = std::array<double, 16>;

/// Takes "(2)" off the front.
std::optional<std::size_t> take_subscript(std::string_view& selector) {
  const std::size_t close = selector.find(')');
  if (!selector.starts_with('(') || close == selector.npos) return std::nullopt;
  unsigned index = 0;
  const auto [end, error] = std::from_chars(selector.data() + 1, selector.data() + close, index);
  if (error != std::errc() || *end != ')') return std::nullopt;
  selector.remove_prefix(close + 1);
  return index;
}

/// Exporters write a matrix's subscripts as (column)(row), and its numbers row by row.
std::optional<std::size_t> selected_number(std::string_view selector) {
  if (selector == ".ANGLE") return 3;
  if (selector == ".X" || selector == ".Y" || selector == ".Z") return selector[1] - 'X';
  const std::optional<std::size_t> column = take_subscript(selector);
  if (!column || selector.empty()) return column;
  const std::optional<std::size_t> row = take_subscript(selector);
  if (!row || *column > 3 || !selector.empty()) return std::nullopt;
  return 4 * *row + *column;
}

Numbers numbers_at(const TransformElement& element, double time,
                   Curve::Side side = Curve::Side::after) {
  Numbers numbers = element.numbers;
  for (const Binding& binding : element.bindings)
    binding.curve->evaluate(time, side, std::span(numbers).subspan(binding.first, binding.count));
  return numbers;
}

glm::dmat4 from_rows(const Numbers& numbers) {
  return {glm::dmat4x3(glm::transpose(glm::make_mat4(numbers.data())))};
}

/// Between keys a matrix turns, as its author saw it. Its numbers alone would shrink it.
glm::dmat4 matrix_at(const TransformElement& element, double time) {
  double start = -HUGE_VAL, end = HUGE_VAL;
  for (const Binding& binding : element.bindings) {
    const std::vector<double>& times = binding.curve->times;
    const auto next = std::upper_bound(times.begin(), times.end(), time);
    if (next != times.begin()) start = std::max(start, next[-1]);
    if (next != times.end()) end = std::min(end, *next);
  }
  const glm::dmat4 now = from_rows(numbers_at(element, time));
  if (time == start || std::isinf(end - start)) return now;
  const source::Transform from = source::to_transform(from_rows(numbers_at(element, start)));
  const source::Transform to =
      source::to_transform(from_rows(numbers_at(element, end, Curve::Side::before)));
  const double fraction = (time - start) / (end - start);
  return source::to_matrix({glm::dvec3(now[3]), glm::slerp(from.rotation, to.rotation, fraction),
                            glm::mix(from.scale, to.scale, fraction)});
}

glm::dmat4 apply(const glm::dmat4& outer, const TransformElement& element, double time) {
  if (element.kind == Kind::matrix) return outer * matrix_at(element, time);
  const Numbers numbers = numbers_at(element, time);
  const glm::dvec3 xyz = glm::make_vec3(numbers.data());
  if (element.kind == Kind::translate) return glm::translate(outer, xyz);
  if (element.kind == Kind::scale) return glm::scale(outer, xyz);
  if (element.kind == Kind::rotate)
    return xyz == glm::dvec3(0) ? outer : glm::rotate(outer, glm::radians(numbers[3]), xyz);
  return outer *
         glm::inverse(glm::lookAtRH(xyz, glm::make_vec3(&numbers[3]), glm::make_vec3(&numbers[6])));
}

}  // namespace

TransformStack read_transform_stack(const Document& document, pugi::xml_node node) {
  static constexpr struct {
    std::string_view name;
    Kind kind;
    std::size_t size;
  } forms[] = {{"translate", Kind::translate, 3},
               {"rotate", Kind::rotate, 4},
               {"scale", Kind::scale, 3},
               {"matrix", Kind::matrix, 16},
               {"lookat", Kind::lookat, 9}};
  TransformStack stack;
  for (const pugi::xml_node child : node.children()) {
    for (const auto& [name, kind, size] : forms) {
      if (child.name() != name) continue;
      stack.push_back({kind, child.attribute("sid").value(), size});
      const std::vector<double> numbers = document.numbers(child);
      std::copy_n(numbers.begin(), std::min(size, numbers.size()), stack.back().numbers.begin());
    }
  }
  return stack;
}

std::optional<Binding> bind_curve(const TransformElement& element, std::string_view selector,
                                  std::shared_ptr<const Curve> curve) {
  const std::size_t width = curve->values.width;
  // A lone number for a whole rotation can only be its angle.
  if (selector.empty() && element.kind == Kind::rotate && width == 1) selector = ".ANGLE";
  if (selector.empty()) return Binding{std::move(curve), 0, std::min(width, element.size)};
  const std::optional<std::size_t> number = selected_number(selector);
  if (!number || *number >= element.size) return std::nullopt;
  return Binding{std::move(curve), *number, 1};
}

source::Transform evaluate(const TransformStack& stack, double time) {
  glm::dmat4 matrix(1);
  for (const TransformElement& element : stack) matrix = apply(matrix, element, time);
  return source::to_transform(matrix);
}

}  // namespace animkiln::importers::collada
