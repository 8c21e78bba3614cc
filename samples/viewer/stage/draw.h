#pragma once

#include <animkiln/ik.h>
#include <animkiln/mesh.h>

#include <functional>
#include <span>

#include "camera.h"
#include "drawing.h"
#include "stage.h"

// What a stage looks like now, read through the runtime's public API.
namespace animkiln::preview {

struct DrawOptions {
  bool guides = true;     ///< Spline paths, IK targets, markers for bare entities, and notes.
  bool skeleton = false;  ///< Over the meshes too.
  std::function<bool(const Mesh&)> hides;
};

/// The camera turns billboards and trails.
Drawing draw(Stage& stage, const Camera& camera, const DrawOptions& options);

// Its parts, for a renderer that draws meshes and effects by itself.
bool has_meshes(const Model& model);
/// Those that its file shows, at their most detailed.
std::vector<Mesh> shown_meshes(const Model& model,
                               const std::function<bool(const Mesh&)>& hides = {});
/// A white mesh with nothing painted on it gets a shade of clay, by its material.
Color color_of(const Mesh& mesh, bool has_bitmap);
/// As solid bones, or else as lines over everything.
void draw_skeleton(Drawing& drawing, const World& world, Entity entity, bool solid);
void draw_sprite(Drawing& drawing, Stage& stage, Entity entity);
void draw_guides(Drawing& drawing, Stage& stage, const Actor& actor);
/// A path of 3n + 1 points with its handles.
void draw_spline(Drawing& drawing, std::span<const Vec3> points);

/// The space that a target's point is in, for a goal of `character`.
Matrix target_space(const World& world, Entity character, const IkTarget& target);
/// A material is the game's to interpret; the pictures go by its name.
Blending blending_of(std::string_view material);

}  // namespace animkiln::preview
