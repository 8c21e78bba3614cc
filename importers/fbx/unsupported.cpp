#include "importers/fbx/unsupported.h"

#include <fmt/core.h>

#include <algorithm>

namespace animkiln::importers::fbx {
namespace {

constexpr const char* bake_it = "Bake the animation onto the joints, and export without it.";

const Object* source_at(const Object& object, std::string_view property) {
  const auto found = std::find_if(object.sources.begin(), object.sources.end(),
                                  [&](const Link& link) { return link.property == property; });
  return found == object.sources.end() ? nullptr : found->object;
}

bool is_animated(const Object& object, std::string_view property) {
  const Object* source = source_at(object, property);
  return source != nullptr && source->kind == "AnimationCurveNode" && !source->sources.empty();
}

/// A HumanIK character drives its skeleton when its controls have curves and the bones have none.
bool has_unbaked_controls(const Scene& scene) {
  bool controls = false, bones = false;
  for (const Object& object : scene.objects()) {
    if (object.kind != "Model") continue;
    const bool moves =
        is_animated(object, "Lcl Rotation") || is_animated(object, "Lcl Translation");
    controls = controls || (moves && object.subkind.ends_with("Effector"));
    bones = bones || (moves && object.subkind == "LimbNode");
  }
  return controls && !bones;
}

void check_constraint(const Scene& scene, const Object& constraint, bool unbaked_controls) {
  if (constraint.properties.integer("Active", 1) == 0) return;
  if (constraint.subkind == "Character") {
    if (!unbaked_controls) return;
    scene.diagnostics.warning(
        "unbaked-rig", scene.place("character", constraint.name),
        fmt::format("the control rig of \"{}\" is animated and its skeleton is not, so it will "
                    "stand still",
                    constraint.name),
        "Bake (plot) the control rig to the skeleton, and export again.");
    return;
  }
  const Object* moved = source_at(constraint, "Constrained Object");
  scene.diagnostics.warning(
      "constraint", scene.place("constraint", constraint.name),
      fmt::format("the constraint \"{}\" ({}) is not applied to {}", constraint.name,
                  constraint.subkind, moved == nullptr ? "its joints" : '"' + moved->name + '"'),
      bake_it);
}

bool uses_dual_quaternions(Document& document, const Record& skin) {
  const std::string_view type = skin["SkinningType"].string();
  if (type != "Blend") return type == "DualQuaternion";
  const std::vector<double> shares = document.numbers(skin["BlendWeights"]);
  return std::any_of(shares.begin(), shares.end(), [](double share) { return share > 0; });
}

void check_skins(const Scene& scene, const Object& geometry, const Place& place) {
  const std::vector<const Object*> skins = geometry.parts("Deformer", "Skin");
  const auto note = [&](const char* message, const char* advice) {
    scene.diagnostics.warning("unsupported-skin", place, message, advice);
  };
  if (skins.size() > 1) {
    note("the mesh has several skins, whose weights are merged into one", "Bind it to one skin.");
  }
  for (const Object* skin : skins) {
    if (uses_dual_quaternions(scene.document, *skin->record)) {
      note("dual-quaternion skinning becomes linear, which loses volume at a twist",
           "Use linear skinning when animating, to see what the game will.");
    }
    const std::vector<const Object*> clusters = skin->parts("Deformer", "Cluster");
    const auto adds = [](const Object* c) { return (*c->record)["Mode"].string() == "Additive"; };
    if (std::any_of(clusters.begin(), clusters.end(), adds)) {
      note("additive clusters are read as ordinary weights", "Normalise the skin's weights.");
    }
  }
}

void check_geometry(const Scene& scene, const Object& node, const Object& geometry) {
  const Place place = scene.place("mesh", node.name);
  const std::string_view type = geometry.subkind;
  if (type == "NurbsSurface" || type == "Nurb" || type == "TrimNurbsSurface" || type == "Patch") {
    scene.diagnostics.warning("unsupported-geometry", place,
                              fmt::format("its surface, a {}, is left out", type),
                              "Convert it to polygons, and export again.");
  }
  if (!geometry.parts("Deformer", "VertexCacheDeformer").empty()) {
    scene.diagnostics.warning("unsupported-geometry", place, "its vertex cache is not played",
                              "Animate the mesh with joints or blend shapes.");
  }
  check_skins(scene, geometry, place);
}

void check_joint(const Scene& scene, const Object& node) {
  const auto note = [&](const std::string& what) {
    scene.diagnostics.warning("unsupported-animation", scene.place("joint", node.name), what,
                              bake_it);
  };
  // Cameras and lights are aimed this way in most scenes, and no character hangs on it.
  const Object* aim = source_at(node, "LookAtProperty");
  if (aim != nullptr && node.subkind != "Camera" && node.subkind != "Light") {
    note(fmt::format("it does not turn to look at \"{}\"", aim->name));
  }
  if (node.properties.integer("RotationOrder", 0) == 6) {
    note("its spheric rotation order is read as XYZ");
  }
  if (node.properties.integer("QuaternionInterpolate", 0) != 0 &&
      is_animated(node, "Lcl Rotation")) {
    note("its quaternion interpolation is read as Euler angles, which differs between keys");
  }
  for (const char* property : {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"}) {
    const bool muted = node.properties.find(property).string(3).find('M') != std::string_view::npos;
    if (muted && is_animated(node, property)) {
      note(fmt::format("its {} is muted in the file, and plays all the same", property));
    }
  }
  for (const char* property : {"GeometricTranslation", "GeometricRotation", "GeometricScaling"}) {
    if (is_animated(node, property))
      note(fmt::format("its {} does not follow its curves", property));
  }
}

}  // namespace

void warn_of_unsupported(const Scene& scene, const SceneRig& rig) {
  const bool unbaked_controls = has_unbaked_controls(scene);
  for (const Object& object : scene.objects()) {
    if (object.kind == "Constraint") check_constraint(scene, object, unbaked_controls);
    if (object.kind != "Model") continue;
    const std::vector<const Object*> geometries = object.parts("Geometry");
    if (!geometries.empty()) check_geometry(scene, object, *geometries.front());
  }
  for (const Object* node : rig.objects) check_joint(scene, *node);
}

}  // namespace animkiln::importers::fbx
