#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <list>
#include <string>
#include <variant>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

// Writes small FBX files for the tests, as text and as binary.
namespace animkiln::test {

struct FbxArray {
  char type = 'd';  ///< `d`, `f`, `i` or `l`; `F` is floats that newer text writes as their bits.
  std::vector<double> numbers;
};

/// An object's name with its class, which the two encodings join differently.
struct FbxName {
  std::string kind, name;
};

using FbxValue = std::variant<std::int64_t, double, std::string, FbxName, FbxArray>;

struct FbxRecord {
  std::string name;
  std::vector<FbxValue> values;
  std::list<FbxRecord> children;

  FbxRecord& add(std::string child, std::vector<FbxValue> child_values = {});
  /// The first child of that name, which is added if there is none.
  FbxRecord& operator[](const std::string& child);
  /// These two return this record, so that calls can be chained.
  FbxRecord& array(std::string child, char type, std::vector<double> numbers);
  FbxRecord& set(const std::string& property, const std::vector<double>& numbers);
};

namespace key_flag {
inline constexpr int constant = 0x2, constant_next = 0x102, linear = 0x4;
inline constexpr int automatic = 0x108, tcb = 0x208, user = 0x408;
inline constexpr int clamp = 0x1000, time_independent = 0x2000, no_overshoot = 0x4000;
inline constexpr int weighted = 0x3000000;
}  // namespace key_flag

struct FbxKey {
  double seconds = 0, value = 0;
  int flags = key_flag::linear;
  float first = 0, second = 0, third = 0;  ///< Slopes and weights, or tension, continuity and bias.
};

/// The third attribute of a weighted key.
float packed_weights(double right, double next_left);

enum class Encoding { ascii, binary };

/// Starts as an empty scene in metres, with +Y up, at 30 frames a second.
class FbxFile {
 public:
  FbxFile();
  FbxFile(const FbxFile&) = delete;
  FbxFile& operator=(const FbxFile&) = delete;

  FbxRecord& object(const std::string& kind, const std::string& name, const std::string& subkind);
  /// No target is the scene's root.
  void connect(const FbxRecord& source, const FbxRecord* target, const std::string& property = {});
  FbxRecord& node(const std::string& name, const FbxRecord* parent = nullptr,
                  const std::string& subkind = "LimbNode");
  /// A node's geometry. Each polygon lists its control points.
  FbxRecord& geometry(const FbxRecord& holder, std::vector<double> points,
                      const std::vector<std::vector<int>>& polygons);
  /// An object that is connected to `whole`.
  FbxRecord& part(const FbxRecord& whole, const std::string& kind, const std::string& name,
                  const std::string& subkind);

  /// Starts a take and its first layer, which is returned.
  FbxRecord& take(const std::string& name, double start, double stop);
  /// Adds a layer to the latest take. Later curves go into it.
  FbxRecord& layer();
  FbxRecord& curve_node(const FbxRecord& target, const std::string& property);
  FbxRecord& curve(const FbxRecord& owner, const std::string& value,
                   const std::vector<FbxKey>& keys);
  /// A curve node with one curve.
  FbxRecord& animate(const FbxRecord& target, const std::string& property, const std::string& value,
                     const std::vector<FbxKey>& keys);

  std::string bytes(Encoding encoding) const;

  FbxRecord root;
  int version = 7400;
  double ticks_per_second = 46'186'158'000;
  bool deflate = true;
  bool big_endian = false;

 private:
  std::int64_t last_id_ = 1'000'000'000'000;
  FbxRecord* stack_ = nullptr;
  FbxRecord* layer_ = nullptr;
};

/// What reading a file gave. A refusal is the last diagnostic.
struct Imported {
  source::Model model;
  importers::Diagnostics diagnostics;

  int joint(const std::string& name) const;
  source::Pose pose(double time, std::size_t clip = 0) const;
  glm::dmat4 matrix(const std::string& name, double time = -1) const;  ///< At rest by default.
  /// Where a point of the joint's own space is in the model.
  Vec3 point(const std::string& name, double time = -1, glm::dvec3 local = glm::dvec3(0)) const;
  /// Whether a diagnostic has this code, and these words in its text.
  bool reports(const std::string& code, const std::string& words = {}) const;
};

Imported import_bytes(const std::string& bytes);
/// Makes the rest of the test run twice, once for each encoding.
Imported import_both_ways(const FbxFile& file);

}  // namespace animkiln::test
