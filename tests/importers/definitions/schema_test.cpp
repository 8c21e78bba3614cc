#include <map>
#include <ostream>
#include <set>

#include "importers/source/humanoid.h"
#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

namespace definitions = importers::definitions;
using definitions::Field;
using Position = std::pair<int, int>;
using Choices = std::map<Position, std::set<std::string>>;

Position position_of(const Field& field) { return {field.place().line, field.place().column}; }

Field member(const Field& object, std::string_view key) {
  for (const Field each : object.members()) {
    if (each.key() == key) return each;
  }
  return {};
}

/// The keys or the words that a part of the schema allows.
std::set<std::string> allowed_by(const Field& schema) {
  std::set<std::string> allowed;
  for (const Field property : member(schema, "properties").members())
    allowed.emplace(property.key());
  for (const Field word : member(schema, "enum").items()) allowed.insert(word.text());
  return allowed;
}

std::string joined(const std::set<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += word + ' ';
  return text;
}

/// The keys and words that the reader asks for, at each place in a file.
Choices watch_reader(const std::string& path) {
  importers::InputFiles files;
  importers::Diagnostics diagnostics;
  importers::Definitions reader(files, diagnostics);
  Choices asked;
  reader.report().on_choices = [&](const importers::JsonNode& node, auto choices) {
    for (const std::string_view choice : choices) {
      asked[{static_cast<int>(node.line), static_cast<int>(node.column)}].emplace(choice);
    }
  };
  source::Model hero{.name = "hero",
                     .joints = {{"root"}, {"hip", 0}, {"knee", 1}, {"foot", 2}},
                     .morphs = {{"face/smile"}},
                     .clips = {{.name = "walk", .duration = 1, .windows = {{"air", 0, 1}}}}};
  hero.clips[0].sample = [rest = rest_pose(hero)](double, source::Pose& pose) { pose = rest; };
  // A matcher needs travel, and roles, for which any joint will do.
  hero.clips[0].root_motion = {{0, 0, 0}, {0, 1, 0}};
  for (int role = 0; role < source::Role::count; ++role)
    hero.roles[source::Role(role).name()] = hero.joints[role % 4].name;
  reader.add_file(path);
  reader.model_requests();
  BundleBuilder builder;
  reader.build({&hero, 1}, builder);
  for (const Diagnostic& diagnostic : diagnostics.all()) FAIL_CHECK(to_string(diagnostic));
  return asked;
}

/// Walks a file beside the schema, and files what the reader asked under the schema's parts.
class Comparison {
 public:
  Comparison(const Field& root, Choices asked) : root_(root), asked_(std::move(asked)) {}

  void walk(const Field& value, const Field& outer) {
    const Field schema = part_for(value, outer);
    REQUIRE_MESSAGE(schema, "the schema has no place for line ", value.place().line);
    asked_of_part_[position_of(schema)].merge(asked_[position_of(value)]);
    for (const Field key : member(schema, "required").items()) CHECK(member(value, key.text()));
    if (value.is_list()) {
      for (const Field item : value.items()) walk(item, member(schema, "items"));
    } else if (value.is_object()) {
      const Field properties = member(schema, "properties");
      for (const Field each : value.members()) {
        walk(each,
             properties ? member(properties, each.key()) : member(schema, "additionalProperties"));
      }
    }
  }

  /// Returns how many parts have keys or words.
  int check(const Field& schema) {
    const std::set<std::string> allowed = allowed_by(schema);
    INFO("at line ", schema.place().line, " of the schema");
    CHECK(joined(asked_of_part_[position_of(schema)]) == joined(allowed));
    int parts = allowed.empty() ? 0 : 1;
    for (const char* key : {"properties", "$defs"}) {
      for (const Field inner : member(schema, key).members()) parts += check(inner);
    }
    for (const Field inner : member(schema, "anyOf").items()) parts += check(inner);
    for (const char* key : {"items", "additionalProperties"}) {
      if (member(schema, key).is_object()) parts += check(member(schema, key));
    }
    return parts;
  }

 private:
  /// Follows references, and takes the alternative that is of the value's type.
  Field part_for(const Field& value, const Field& schema) const {
    if (const Field reference = member(schema, "$ref")) {
      const std::string path = reference.text();
      return part_for(value, member(member(root_, "$defs"), path.substr(path.rfind('/') + 1)));
    }
    for (const Field alternative : member(schema, "anyOf").items()) {
      if (const Field part = part_for(value, alternative)) return part;
    }
    const std::string type = member(schema, "type").text();
    const bool fits = value.is_object() ? type == "object"
                      : value.is_list() ? type == "array"
                      : value.is_text() ? type == "string"
                      : value.is_flag() ? type == "boolean"
                                        : type == "number" || type == "integer";
    return fits ? schema : Field();
  }

  Field root_;
  Choices asked_;
  Choices asked_of_part_;
};

}  // namespace

// If this fails for a new key, add it to the schema. A new object or word also needs an example.
TEST_CASE("definitions: the JSON Schema has exactly the keys and words that the reader takes") {
  importers::Diagnostics diagnostics;
  definitions::Report report(diagnostics);
  const std::string example_path = source_path("tests/importers/definitions/every_form.json");
  const std::string schema_path = source_path("schemas/definitions.schema.json");
  const auto example = definitions::parse_json(example_path, read_file(example_path), report);
  const auto schema = definitions::parse_json(schema_path, read_file(schema_path), report);
  REQUIRE(report.error_count() == 0);

  const Field root(*schema, report);
  Comparison comparison(root, watch_reader(example_path));
  comparison.walk(Field(*example, report), root);
  CHECK(comparison.check(root) > 50);
  CHECK(report.error_count() == 0);
}

}  // namespace animkiln::test
