#include "cli/inspect/field_changes.h"

#include <flatbuffers/reflection.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "cli/asset_tables_bfbs_generated.h"
#include "cli/shell/json_writer.h"

namespace animkiln::cli {
namespace {

using flatbuffers::Table;
using reflection::Field;
using reflection::Object;

constexpr std::size_t most_listed = 12, longest_summary = 160;

/// These are derived from others, or `diff` says what they mean in another way.
constexpr std::string_view silent_fields[] = {
    "Clip.activity", "Clip.blocks",         "Clip.data",          "Clip.skeleton_hash",
    "Clip.spins",    "ClipCurve.hash",      "Controller.states",  "Controller.transitions",
    "Model.depths",  "Model.joint_hashes",  "Model.joint_names",  "Model.level_order",
    "Model.rest",    "Model.skeleton_hash", "Model.subtree_ends", "Model.parents"};

const reflection::Schema& stored_schema() {
  return *reflection::GetSchema(schema::AssetTablesBinarySchema::data());
}

const Object* object_of(const reflection::Type& type, reflection::BaseType base) {
  return base == reflection::Obj ? stored_schema().objects()->Get(type.index()) : nullptr;
}

std::vector<const Field*> fields_of(const Object& object) {
  const std::string name = object.name()->str();
  std::vector<const Field*> fields(object.fields()->begin(), object.fields()->end());
  std::ranges::sort(fields, {}, &Field::id);
  std::erase_if(fields, [&](const Field* field) {
    const std::string full = name.substr(name.rfind('.') + 1) + '.' + field->name()->str();
    return std::ranges::find(silent_fields, full) != std::end(silent_fields);
  });
  return fields;
}

/// The struct of a list's elements, unless it is a vector or a colour, which read well whole.
const Object* record_type(const reflection::Type& list) {
  const Object* object = object_of(list, list.element());
  const auto is_named = [](const Field* field) { return field->name()->size() > 1; };
  return object != nullptr && std::ranges::any_of(fields_of(*object), is_named) ? object : nullptr;
}

std::string integer_text(const reflection::Type& type, reflection::BaseType base,
                         std::int64_t value) {
  if (base == reflection::Bool) return value != 0 ? "true" : "false";
  const auto* word = type.index() < 0
                         ? nullptr
                         : stored_schema().enums()->Get(type.index())->values()->LookupByKey(value);
  if (word != nullptr) return word->name()->str();
  return base == reflection::ULong ? std::to_string(static_cast<std::uint64_t>(value))
                                   : std::to_string(value);
}

std::size_t element_size(const reflection::Type& type) {
  return flatbuffers::GetTypeSizeInline(type.element(), type.index(), stored_schema());
}

/// A number, a struct or an array of fixed length. None of them need be aligned.
std::string inline_text(const reflection::Type& type, reflection::BaseType base,
                        const std::uint8_t* data) {
  std::vector<std::string> parts;
  if (const Object* object = object_of(type, base)) {
    for (const Field* field : fields_of(*object))
      parts.push_back(
          inline_text(*field->type(), field->type()->base_type(), data + field->offset()));
  } else if (base == reflection::Array) {
    for (std::size_t i = 0; i < type.fixed_length(); ++i)
      parts.push_back(inline_text(type, type.element(), data + i * element_size(type)));
  } else {
    alignas(8) std::uint8_t number[8] = {};
    std::copy_n(data, flatbuffers::GetTypeSize(base), number);
    const double real = flatbuffers::GetAnyValueF(base, number);
    if (base == reflection::Float) return fmt::to_string(static_cast<float>(real));
    return base == reflection::Double
               ? fmt::to_string(real)
               : integer_text(type, base, flatbuffers::GetAnyValueI(base, number));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

/// One field of one table.
struct Slot {
  const Table& table;
  const Field& field;

  const reflection::Type& type() const { return *field.type(); }
  bool is_list() const { return type().base_type() == reflection::Vector; }
  /// Null unless it holds a table, or a list of them.
  const Object* table_type() const {
    const Object* object = object_of(type(), is_list() ? type().element() : type().base_type());
    return object != nullptr && !object->is_struct() ? object : nullptr;
  }
  template <class T>
  const T* pointer() const {
    return table.GetPointer<const T*>(field.offset());
  }
  std::size_t size() const {
    const auto* list = pointer<flatbuffers::VectorOfAny>();
    return list != nullptr ? list->size() : 0;
  }
  std::span<const std::uint8_t> element(std::size_t index) const {
    return {pointer<flatbuffers::VectorOfAny>()->Data() + index * element_size(type()),
            element_size(type())};
  }
  template <class T>
  const T* pointer(std::size_t index) const {
    return flatbuffers::GetAnyVectorElemPointer<const T>(pointer<flatbuffers::VectorOfAny>(),
                                                         index);
  }
};

std::string summary_of(const Object& object, const Table* table);

std::string text_of(const Slot& slot) {
  const reflection::BaseType base = slot.type().base_type();
  if (!slot.table.CheckField(slot.field.offset())) {
    if (base > reflection::Double || slot.field.optional()) return {};
    if (base == reflection::Float)
      return fmt::to_string(static_cast<float>(slot.field.default_real()));
    return base == reflection::Double
               ? fmt::to_string(slot.field.default_real())
               : integer_text(slot.type(), base, slot.field.default_integer());
  }
  if (base == reflection::String) return slot.pointer<flatbuffers::String>()->str();
  const Object* object = slot.table_type();
  if (!slot.is_list()) {
    return object != nullptr
               ? summary_of(*object, slot.pointer<Table>())
               : inline_text(slot.type(), base, slot.table.GetAddressOf(slot.field.offset()));
  }
  const bool holds_strings = slot.type().element() == reflection::String;
  if (slot.size() > most_listed && !holds_strings) return fmt::format("{} values", slot.size());
  std::vector<std::string> items(slot.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = object != nullptr ? summary_of(*object, slot.pointer<Table>(i))
               : holds_strings
                   ? slot.pointer<flatbuffers::String>(i)->str()
                   : inline_text(slot.type(), slot.type().element(), slot.element(i).data());
  }
  return items.empty() ? "" : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string summary_of(const Object& object, const Table* table) {
  if (table == nullptr) return {};
  std::string text;
  for (const Field* field : fields_of(object)) {
    const std::string value = table->CheckField(field->offset()) ? text_of({*table, *field}) : "";
    if (value.empty()) continue;
    if (text.size() > longest_summary) return '{' + text + ", ...}";
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", field->name()->str(), value);
  }
  return '{' + text + '}';
}

/// The tables of a list, by their names where they have them, and otherwise by their places.
std::vector<std::pair<std::string, const Table*>> keyed_tables(const Slot& slot) {
  const Field* name = slot.table_type()->fields()->LookupByKey("name");
  std::vector<std::pair<std::string, const Table*>> tables;
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < slot.size(); ++i) {
    const auto* table = slot.pointer<Table>(i);
    std::string key = name != nullptr ? text_of({*table, *name}) : "";
    if (key.empty()) key = std::to_string(i);
    if (const int count = ++uses[key]; count > 1) key += fmt::format(" #{}", count);
    tables.emplace_back(key, table);
  }
  return tables;
}

class FieldComparison {
 public:
  std::vector<FactChange> changes;

  void tables(const std::string& path, const Object& object, const Table* before,
              const Table* after) {
    if (before == nullptr || after == nullptr)
      return note(path, summary_of(object, before), summary_of(object, after));
    for (const Field* field : fields_of(object))
      slots(path + (path.empty() ? "" : ".") + field->name()->str(), {*before, *field},
            {*after, *field});
  }

 private:
  void slots(const std::string& path, const Slot& before, const Slot& after) {
    if (const Object* object = before.table_type()) {
      if (before.is_list()) return table_lists(path, before, after);
      return tables(path, *object, before.pointer<Table>(), after.pointer<Table>());
    }
    const Object* record = before.is_list() ? record_type(before.type()) : nullptr;
    const bool by_element = before.is_list() && before.type().element() != reflection::String &&
                            (record != nullptr || before.size() > most_listed) &&
                            before.size() == after.size();
    if (!by_element) return note(path, text_of(before), text_of(after));
    std::vector<std::size_t> different;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!std::ranges::equal(before.element(i), after.element(i))) different.push_back(i);
    }
    if (different.size() > most_listed / 2)
      return note(path, text_of(before), fmt::format("{} of them changed", different.size()));
    for (const std::size_t i : different) {
      if (record != nullptr) {
        records(fmt::format("{}[{}]", path, i), *record, before.element(i).data(),
                after.element(i).data());
        continue;
      }
      const auto text = [i](const Slot& slot) {
        return inline_text(slot.type(), slot.type().element(), slot.element(i).data());
      };
      note(fmt::format("{}[{}]", path, i), text(before), text(after));
    }
  }

  void records(const std::string& path, const Object& object, const std::uint8_t* before,
               const std::uint8_t* after) {
    for (const Field* field : fields_of(object)) {
      const auto text = [&](const std::uint8_t* data) {
        return inline_text(*field->type(), field->type()->base_type(), data + field->offset());
      };
      note(path + '.' + field->name()->str(), text(before), text(after));
    }
  }

  void table_lists(const std::string& path, const Slot& before, const Slot& after) {
    const auto old_tables = keyed_tables(before), new_tables = keyed_tables(after);
    const std::map<std::string, const Table*> old_ones(old_tables.begin(), old_tables.end());
    const std::map<std::string, const Table*> new_ones(new_tables.begin(), new_tables.end());
    const Object& object = *before.table_type();
    std::vector<std::string> old_order, new_order;
    for (const auto& [key, table] : old_tables) {
      const auto now = new_ones.find(key);
      if (now != new_ones.end()) old_order.push_back(key);
      tables(fmt::format("{}[{}]", path, key), object, table,
             now != new_ones.end() ? now->second : nullptr);
    }
    for (const auto& [key, table] : new_tables) {
      if (old_ones.contains(key)) {
        new_order.push_back(key);
      } else {
        tables(fmt::format("{}[{}]", path, key), object, nullptr, table);
      }
    }
    note("order of " + path, fmt::to_string(fmt::join(old_order, ", ")),
         fmt::to_string(fmt::join(new_order, ", ")));
  }

  void note(const std::string& path, const std::string& before, const std::string& after) {
    const auto fact = [&](const std::string& text) {
      return Fact{path, text.empty() ? "null" : JsonWriter().value(text).take(), text};
    };
    if (before != after) changes.push_back({fact(before), fact(after)});
  }
};

}  // namespace

std::vector<FactChange> field_changes(const Asset& before, const Asset& after) {
  std::string code;
  for (int shift = 24; shift >= 0; shift -= 8)
    code += static_cast<char>(
        std::tolower(static_cast<int>(static_cast<std::uint32_t>(before.kind()) >> shift & 0xFF)));
  const Field* field = stored_schema().root_table()->fields()->LookupByKey(code.c_str());
  if (field == nullptr) return {};
  const auto root = [](const Asset& asset) {
    return flatbuffers::GetRoot<Table>(asset.bytes().data());
  };
  FieldComparison comparison;
  comparison.tables("", *object_of(*field->type(), reflection::Obj), root(before), root(after));
  return std::move(comparison.changes);
}

}  // namespace animkiln::cli
