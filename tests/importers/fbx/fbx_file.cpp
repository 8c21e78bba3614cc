#include "tests/importers/fbx/fbx_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "importers/fbx/reader.h"

namespace animkiln::test {
namespace {

std::string ascii_value(const FbxValue& value, int version) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return '"' + *text + '"';
  if (const auto* name = std::get_if<FbxName>(&value)) {
    return fmt::format("\"{}::{}\"", name->kind, name->name);
  }
  const auto& [type, numbers] = std::get<FbxArray>(value);
  std::string list;
  for (const double number : numbers) {
    if (!list.empty()) list += ',';
    list += type == 'F' && version >= 7200
                ? std::to_string(std::bit_cast<std::int32_t>(static_cast<float>(number)))
                : fmt::format("{}", number);
  }
  return fmt::format("*{} {{\n  a: {}\n}}", numbers.size(), list);
}

void write_ascii(const FbxRecord& record, int version, std::string& out) {
  out += record.name + ": ";
  for (const FbxValue& value : record.values) {
    out += (&value == record.values.data() ? "" : ", ") + ascii_value(value, version);
  }
  if (!record.children.empty() || record.values.empty()) {
    out += " { ; a comment\n";
    for (const FbxRecord& child : record.children) write_ascii(child, version, out);
    out += '}';
  }
  out += '\n';
}

struct BinaryWriter {
  const FbxFile& file;
  std::string out;

  template <class T>
  std::string raw(T value) const {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (file.big_endian) std::reverse(bytes.begin(), bytes.end());
    return bytes;
  }
  std::string size(std::size_t value) const {
    return file.version >= 7500 ? raw<std::uint64_t>(value) : count(value);
  }
  std::string count(std::size_t value) const { return raw(static_cast<std::uint32_t>(value)); }

  std::string array(const FbxArray& list) const {
    std::string data;
    for (const double number : list.numbers) {
      if (list.type == 'd') data += raw(number);
      if (list.type == 'f' || list.type == 'F') data += raw(static_cast<float>(number));
      if (list.type == 'i') data += raw(static_cast<std::int32_t>(number));
      if (list.type == 'l') data += raw(static_cast<std::int64_t>(number));
    }
    if (file.deflate) {
      uLongf length = compressBound(data.size());
      std::string packed(length, '\0');
      compress(reinterpret_cast<Bytef*>(packed.data()), &length,
               reinterpret_cast<const Bytef*>(data.data()), data.size());
      data = packed.substr(0, length);
    }
    return (list.type == 'F' ? 'f' : list.type) + count(list.numbers.size()) +
           count(file.deflate ? 1 : 0) + count(data.size()) + data;
  }

  std::string encode(const FbxValue& value) const {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return 'L' + raw(*integer);
    if (const auto* real = std::get_if<double>(&value)) return 'D' + raw(*real);
    if (const auto* list = std::get_if<FbxArray>(&value)) return array(*list);
    const auto* name = std::get_if<FbxName>(&value);
    const std::string text = name == nullptr ? std::get<std::string>(value)
                                             : name->name + std::string("\0\1", 2) + name->kind;
    return 'S' + count(text.size()) + text;
  }

  void write_children(const FbxRecord& parent) {
    for (const FbxRecord& record : parent.children) {
      std::string values;
      for (const FbxValue& value : record.values) values += encode(value);
      const std::size_t start = out.size();
      out += size(0) + size(record.values.size()) + size(values.size());
      out += static_cast<char>(record.name.size()) + record.name + values;
      if (!record.children.empty()) write_children(record);
      out.replace(start, size(0).size(), size(out.size()));
    }
    out += size(0) + size(0) + size(0) + '\0';
  }
};

}  // namespace

FbxRecord& FbxRecord::add(std::string child, std::vector<FbxValue> child_values) {
  return children.emplace_back(FbxRecord{std::move(child), std::move(child_values)});
}

FbxRecord& FbxRecord::operator[](const std::string& child) {
  for (FbxRecord& record : children) {
    if (record.name == child) return record;
  }
  return add(child);
}

FbxRecord& FbxRecord::array(std::string child, char type, std::vector<double> numbers) {
  add(std::move(child), {FbxArray{type, std::move(numbers)}});
  return *this;
}

FbxRecord& FbxRecord::set(const std::string& property, const std::vector<double>& numbers) {
  FbxRecord& record = (*this)["Properties70"].add("P", {property, "Number", "", "A"});
  record.values.insert(record.values.end(), numbers.begin(), numbers.end());
  return *this;
}

float packed_weights(double right, double next_left) {
  return std::bit_cast<float>(
      static_cast<std::uint32_t>(std::lround(right * 1e4) | std::lround(next_left * 1e4) << 16));
}

FbxFile::FbxFile() {
  root["FBXHeaderExtension"];
  root["GlobalSettings"].set("UnitScaleFactor", {100}).set("TimeMode", {6});
  for (const char* section : {"Definitions", "Objects", "Connections"}) root[section];
}

FbxRecord& FbxFile::object(const std::string& kind, const std::string& name,
                           const std::string& subkind) {
  return root["Objects"].add(kind, {++last_id_, FbxName{kind, name}, subkind});
}

void FbxFile::connect(const FbxRecord& source, const FbxRecord* target,
                      const std::string& property) {
  FbxRecord& connection = root["Connections"].add(
      "C", {property.empty() ? "OO" : "OP", source.values[0],
            target == nullptr ? FbxValue(std::int64_t{0}) : target->values[0]});
  if (!property.empty()) connection.values.emplace_back(property);
}

FbxRecord& FbxFile::node(const std::string& name, const FbxRecord* parent,
                         const std::string& subkind) {
  FbxRecord& model = object("Model", name, subkind);
  connect(model, parent);
  return model;
}

FbxRecord& FbxFile::part(const FbxRecord& whole, const std::string& kind, const std::string& name,
                         const std::string& subkind) {
  FbxRecord& added = object(kind, name, subkind);
  connect(added, &whole);
  return added;
}

FbxRecord& FbxFile::geometry(const FbxRecord& holder, std::vector<double> points,
                             const std::vector<std::vector<int>>& polygons) {
  std::vector<double> corners;
  for (const std::vector<int>& polygon : polygons) {
    corners.insert(corners.end(), polygon.begin(), polygon.end());
    corners.back() = ~polygon.back();
  }
  return part(holder, "Geometry", "", "Mesh")
      .array("Vertices", 'd', std::move(points))
      .array("PolygonVertexIndex", 'i', corners);
}

FbxRecord& FbxFile::take(const std::string& name, double start, double stop) {
  stack_ = &object("AnimationStack", name, "")
                .set("LocalStart", {std::round(start * ticks_per_second)})
                .set("LocalStop", {std::round(stop * ticks_per_second)});
  return layer();
}

FbxRecord& FbxFile::layer() { return *(layer_ = &part(*stack_, "AnimationLayer", "layer", "")); }

FbxRecord& FbxFile::curve_node(const FbxRecord& target, const std::string& property) {
  FbxRecord& added = part(*layer_, "AnimationCurveNode", "", "");
  connect(added, &target, property);
  return added;
}

FbxRecord& FbxFile::curve(const FbxRecord& owner, const std::string& value,
                          const std::vector<FbxKey>& keys) {
  std::vector<double> times, values, flags, data, runs;
  for (const FbxKey& key : keys) {
    times.push_back(std::round(key.seconds * ticks_per_second));
    values.push_back(key.value);
    const std::vector<double> own = {key.first, key.second, key.third, 0};
    if (runs.empty() || flags.back() != key.flags ||
        !std::equal(own.begin(), own.end(), data.end() - 4)) {
      flags.push_back(key.flags);
      data.insert(data.end(), own.begin(), own.end());
      runs.push_back(0);
    }
    ++runs.back();
  }
  FbxRecord& added = object("AnimationCurve", "", "");
  connect(added, &owner, "d|" + value);
  return added.array("KeyTime", 'l', times)
      .array("KeyValueFloat", 'f', values)
      .array("KeyAttrFlags", 'i', flags)
      .array("KeyAttrDataFloat", 'F', data)
      .array("KeyAttrRefCount", 'i', runs);
}

FbxRecord& FbxFile::animate(const FbxRecord& target, const std::string& property,
                            const std::string& value, const std::vector<FbxKey>& keys) {
  return curve(curve_node(target, property), value, keys);
}

std::string FbxFile::bytes(Encoding encoding) const {
  if (encoding == Encoding::ascii) {
    std::string out =
        fmt::format("; FBX {}.{}.0 project file\n", version / 1000, version / 100 % 10);
    for (const FbxRecord& section : root.children) write_ascii(section, version, out);
    return out;
  }
  BinaryWriter writer{*this, std::string("Kaydara FBX Binary  \0\x1a", 22)};
  writer.out += static_cast<char>(big_endian) + writer.count(version);
  writer.write_children(root);
  return writer.out;
}

int Imported::joint(const std::string& name) const {
  const auto found = std::find_if(model.joints.begin(), model.joints.end(),
                                  [&](const source::Joint& each) { return each.name == name; });
  REQUIRE_MESSAGE(found != model.joints.end(), doctest::String(name.c_str()));
  return static_cast<int>(found - model.joints.begin());
}

source::Pose Imported::pose(double time, std::size_t clip) const {
  source::Pose result = source::rest_pose(model);
  if (time >= 0) model.clips.at(clip).sample(time, result);
  return result;
}

glm::dmat4 Imported::matrix(const std::string& name, double time) const {
  return source::model_matrices(model, pose(time))[joint(name)];
}

Vec3 Imported::point(const std::string& name, double time, glm::dvec3 local) const {
  return source::to_runtime(glm::dvec3(matrix(name, time) * glm::dvec4(local, 1)));
}

bool Imported::reports(const std::string& code, const std::string& words) const {
  return std::any_of(diagnostics.all().begin(), diagnostics.all().end(), [&](const Diagnostic& d) {
    return d.code == code && to_string(d).find(words) != std::string::npos;
  });
}

Imported import_bytes(const std::string& bytes) {
  Imported imported;
  try {
    imported.model = importers::read_fbx({"test.fbx", bytes, {}, imported.diagnostics});
  } catch (const importers::Refusal& refusal) {
    imported.diagnostics.add(refusal.diagnostic);
  }
  return imported;
}

Imported import_both_ways(const FbxFile& file) {
  Encoding encoding = Encoding::ascii;
  SUBCASE("ASCII") {}
  SUBCASE("binary") { encoding = Encoding::binary; }
  return import_bytes(file.bytes(encoding));
}

}  // namespace animkiln::test
