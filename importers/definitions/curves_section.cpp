#include <fmt/core.h>

#include "importers/definitions/curves.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

constexpr Range key_times{-seconds.max, seconds.max};

std::optional<ValueType> read_type(const Field& field) {
  constexpr std::string_view words[] = {"float", "vec2", "vec3", "quat", "color"};
  const std::optional<std::size_t> index = field.word_index(words);
  return index ? std::optional(static_cast<ValueType>(*index)) : std::nullopt;
}

/// The type that the first telling value has. Three numbers beside a colour are a colour too.
std::optional<ValueType> type_of_values(const Field& keys) {
  if (!keys.is_list()) return std::nullopt;
  std::optional<ValueType> type;
  for (const Field key : keys.items()) {
    const Field value = key.peek("value");
    const std::optional<ValueType> own = settled_type(value);
    if (!type || (type == ValueType::vec3 && own == ValueType::color)) type = own;
  }
  return type;
}

CurveDesc read_keys(const Field& keys, std::optional<ValueType> type) {
  CurveDesc curve{.type = type ? type : type_of_values(keys), .turn = 360};
  for (const Field item : keys.items()) {
    Object key(item);
    // Four numbers that nothing settles stay as written, for a player to take either way.
    curve.keys.push_back({key.required("time").number(0, key_times),
                          read_value(key.required("value"), curve.type.value_or(ValueType::color)),
                          read_ease(key["ease"])});
  }
  return curve;
}

CurveDesc read_written_curve(const Field& field, std::optional<ValueType> wanted) {
  if (field.is_list()) return read_keys(field, wanted);
  Object object(field);
  return read_curve_keys(object, wanted);
}

CurveDesc read_named_curve(Context& context, const Field& name, std::optional<ValueType> wanted) {
  const Symbol* symbol = context.resolve("curves", name);
  const CurveDesc* named = symbol != nullptr ? symbol->as<CurveDesc>() : nullptr;
  if (named == nullptr || !context.expand(named->keys.size(), name)) return {.type = wanted};
  if (!wanted || named->type == wanted) return *named;

  const bool could_be_color = named->type == ValueType::vec3 && !symbol->field.peek("type");
  const bool fits = named->type ? could_be_color && wanted == ValueType::color
                                : named->keys.empty() || number_count(*wanted) == 4;
  if (fits) return read_written_curve(symbol->field, wanted);
  name.error(
      "wrong-type",
      fmt::format("the curve \"{}\" is of {}, but {} is needed here", symbol->name,
                  named->type ? type_name(*named->type) : "four numbers", type_name(*wanted)),
      "Name another curve, or change its values.");
  return {.type = wanted};
}

CurveDesc read_entry(Context& /*context*/, const Field& entry) {
  return read_written_curve(entry, std::nullopt);
}

}  // namespace

CurveDesc read_curve_keys(Object& object, std::optional<ValueType> wanted) {
  const Field type = object["type"];
  const std::optional<ValueType> stated = read_type(type);
  if (stated && wanted && stated != wanted) {
    type.error("wrong-type",
               fmt::format("this curve is of {}, but {} is needed here", type_name(*stated),
                           type_name(*wanted)),
               "Change its type and its values.");
  }
  CurveDesc curve = read_keys(object.required("keys"), stated ? stated : wanted);
  curve.interpolation = object["interpolation"].word({{"linear", Interpolation::linear},
                                                      {"step", Interpolation::step},
                                                      {"cubic", Interpolation::cubic}},
                                                     Interpolation::linear);
  return curve;
}

CurveDesc read_curve(Context& context, const Field& field, std::optional<ValueType> wanted) {
  if (field.is_text()) return read_named_curve(context, field, wanted);
  if (field.is_list() || field.is_object()) return read_written_curve(field, wanted);
  field.wrong_type("a curve, or the name of one");
  return {.type = wanted};
}

Section curves_section() { return make_section<read_entry>("curves", "curve"); }

}  // namespace animkiln::importers::definitions
