#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/fbx/document.h"

namespace animkiln::importers::fbx {

using PropertyTable = std::unordered_map<std::string_view, const Record*>;

/// An object's own properties, over those of its kind's template.
class Properties {
 public:
  Properties() = default;
  Properties(const Record& owner, const PropertyTable* defaults);

  /// The `P` record; an empty one if neither the object nor its template has it.
  const Record& find(std::string_view name) const;
  bool has_own(std::string_view name) const;
  double number(std::string_view name, double fallback) const;
  std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  glm::dvec3 vector(std::string_view name, glm::dvec3 fallback) const;

 private:
  const Record* find_own(std::string_view name) const;

  std::vector<const Record*> own_;  ///< Sorted by name.
  const PropertyTable* defaults_ = nullptr;
};

struct Object;

/// The other end of a connection, and the property of the target that it goes to, if any.
struct Link {
  const Object* object = nullptr;
  std::string_view property;
};

struct Object {
  std::string_view kind;     ///< Such as `Model` or `Deformer`.
  std::string_view subkind;  ///< Such as `LimbNode` or `Skin`.
  std::string name;
  const Record* record = nullptr;
  Properties properties;
  std::vector<Link> sources;  ///< What is connected to this one, in file order.
  std::vector<Link> targets;  ///< What this one is connected to.

  /// Sources that are connected to the object itself, once each. An empty `of_subkind` is any.
  std::vector<const Object*> parts(std::string_view of_kind,
                                   std::string_view of_subkind = {}) const;
};

/// A file's objects and their connections, with what every part of the reader needs.
class Scene {
 public:
  Scene(Document& parsed, Diagnostics& sink);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  const Object& root() const { return root_; }
  const std::vector<Object>& objects() const { return objects_; }
  /// The `Matrix` record that a bind pose has for a node; an empty one if there is none.
  const Record& bind_pose_of(const Object& node) const;
  /// Such as `joint "hips"` in this file.
  Place place(std::string_view what, std::string_view name) const;

  Document& document;
  Diagnostics& diagnostics;

 private:
  void read_templates();
  void read_objects();
  void read_connections();
  void read_bind_poses();
  void check_sharing() const;

  std::unordered_map<std::string_view, PropertyTable> templates_;
  Object root_;
  std::vector<Object> objects_;
  std::vector<std::pair<std::int64_t, Object*>> by_id_;  ///< Sorted.
  std::unordered_map<std::int64_t, const Record*> bind_poses_;
};

}  // namespace animkiln::importers::fbx
