#include "importers/fbx/scene.h"

#include <algorithm>
#include <unordered_set>

#include "importers/fbx/ascii.h"

namespace animkiln::importers::fbx {
namespace {

// A `P` record holds its name, two type names and its flags, and then its value.
constexpr std::size_t first_value = 4;
constexpr std::size_t longest_name = 1024;

std::string object_name(std::string_view stored, bool binary) {
  stored = stored.substr(0, longest_name);
  if (binary) return std::string(stored.substr(0, stored.find(std::string_view("\0\1", 2))));
  const std::size_t class_end = stored.find("::");
  return unescape(class_end == std::string_view::npos ? stored : stored.substr(class_end + 2));
}

bool lower_id(const std::pair<std::int64_t, Object*>& a,
              const std::pair<std::int64_t, Object*>& b) {
  return a.first < b.first;
}

}  // namespace

Properties::Properties(const Record& owner, const PropertyTable* defaults) : defaults_(defaults) {
  for (const Record& property : owner["Properties70"].children) own_.push_back(&property);
  // Of two with one name, the later counts.
  std::reverse(own_.begin(), own_.end());
  std::stable_sort(own_.begin(), own_.end(),
                   [](const Record* a, const Record* b) { return a->string() < b->string(); });
}

const Record* Properties::find_own(std::string_view name) const {
  const auto found =
      std::lower_bound(own_.begin(), own_.end(), name,
                       [](const Record* a, std::string_view b) { return a->string() < b; });
  return found != own_.end() && (*found)->string() == name ? *found : nullptr;
}

const Record& Properties::find(std::string_view name) const {
  static const Record none;
  if (const Record* own = find_own(name)) return *own;
  if (defaults_ == nullptr) return none;
  const auto found = defaults_->find(name);
  return found == defaults_->end() ? none : *found->second;
}

bool Properties::has_own(std::string_view name) const { return find_own(name) != nullptr; }

double Properties::number(std::string_view name, double fallback) const {
  return find(name).number(first_value, fallback);
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
  return find(name).integer(first_value, fallback);
}

glm::dvec3 Properties::vector(std::string_view name, glm::dvec3 fallback) const {
  const Record& property = find(name);
  return {property.number(first_value, fallback.x), property.number(first_value + 1, fallback.y),
          property.number(first_value + 2, fallback.z)};
}

std::vector<const Object*> Object::parts(std::string_view of_kind,
                                         std::string_view of_subkind) const {
  std::vector<const Object*> found;
  std::unordered_set<const Object*> seen;
  for (const auto& [object, property] : sources) {
    if (!property.empty() || object->kind != of_kind) continue;
    if (!of_subkind.empty() && object->subkind != of_subkind) continue;
    // A node's materials count by position, so one may fill two slots.
    if (of_kind == "Material" || seen.insert(object).second) found.push_back(object);
  }
  return found;
}

Scene::Scene(Document& parsed, Diagnostics& sink) : document(parsed), diagnostics(sink) {
  read_templates();
  read_objects();
  read_connections();
  read_bind_poses();
  check_sharing();
}

const Record& Scene::bind_pose_of(const Object& node) const {
  static const Record none;
  const auto found = bind_poses_.find(node.record->integer());
  return found == bind_poses_.end() ? none : (*found->second)["Matrix"];
}

Place Scene::place(std::string_view what, std::string_view name) const {
  return {.file = document.file(), .subject = std::string(what) + " \"" + std::string(name) + '"'};
}

void Scene::read_templates() {
  for (const Record& type : document.root()["Definitions"].children) {
    if (type.name != "ObjectType") continue;
    PropertyTable& table = templates_[type.string()];
    for (const Record& property : type["PropertyTemplate"]["Properties70"].children) {
      table[property.string()] = &property;
    }
  }
}

void Scene::read_objects() {
  const std::vector<Record>& records = document.root()["Objects"].children;
  document.spend(records.size(), sizeof(Object));
  objects_.reserve(records.size());
  by_id_.emplace_back(0, &root_);
  for (const Record& record : records) {
    const auto defaults = templates_.find(record.name);
    objects_.push_back(
        {.kind = record.name,
         .subkind = record.string(2),
         .name = object_name(record.string(1), document.binary()),
         .record = &record,
         .properties = {record, defaults == templates_.end() ? nullptr : &defaults->second}});
    by_id_.emplace_back(record.integer(), &objects_.back());
  }
  std::stable_sort(by_id_.begin(), by_id_.end(), lower_id);
}

void Scene::read_connections() {
  const auto find = [&](std::int64_t id) -> Object* {
    const auto found = std::lower_bound(by_id_.begin(), by_id_.end(),
                                        std::pair<std::int64_t, Object*>(id, nullptr), lower_id);
    return found != by_id_.end() && found->first == id ? found->second : nullptr;
  };
  for (const Record& connection : document.root()["Connections"].children) {
    const std::string_view type = connection.string();
    if (type != "OO" && type != "OP") continue;
    // Exporters leave connections to objects that they did not write.
    Object* source = find(connection.integer(1));
    Object* target = find(connection.integer(2));
    if (source == nullptr || target == nullptr || source == &root_) continue;
    const std::string_view property = type == "OP" ? connection.string(3) : std::string_view();
    document.spend(4, sizeof(Link));
    target->sources.push_back({source, property});
    source->targets.push_back({target, property});
  }
}

/// An object other than a node is looked through once for each that it is connected to.
void Scene::check_sharing() const {
  constexpr std::size_t most_visits = 100'000'000;
  std::size_t visits = 0;
  for (const Object& object : objects_) {
    if (object.kind == "Model") continue;
    visits += object.targets.size() * (object.sources.size() + object.record->children.size());
  }
  if (visits <= most_visits) return;
  refuse("too-large", {document.file()}, "its objects are shared by too many others to be read",
         "Export fewer instances and takes to one file.");
}

void Scene::read_bind_poses() {
  for (const Object& pose : objects_) {
    if (pose.kind != "Pose" || pose.subkind != "BindPose") continue;
    for (const Record& entry : pose.record->children) {
      if (entry.name == "PoseNode") bind_poses_.emplace(entry["Node"].integer(), &entry);
    }
  }
}

}  // namespace animkiln::importers::fbx
