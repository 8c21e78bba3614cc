#include "draw.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/mesh.h>
#include <animkiln/particles.h>
#include <animkiln/player.h>
#include <animkiln/skinning.h>
#include <animkiln/trails.h>

#include <algorithm>
#include <cctype>

#include "bones.h"
#include "vertices.h"

namespace animkiln::preview {
namespace {

constexpr Color bone_color{0.72F, 0.66F, 0.55F}, joint_color{1, 0.5F, 0.1F};

void paint(Solid& solid, const Mesh& mesh, Bitmaps& bitmaps) {
  solid.shading = mesh.shading();
  solid.colors = read_vertices<Color>(mesh, MeshAttribute::color);
  if (const std::optional<MeshTexture> texture = base_texture(mesh)) {
    solid.texture = *texture;
    solid.bitmap = bitmaps.find(image_of(mesh, *texture));
  }
  solid.color = color_of(mesh, solid.bitmap != nullptr);
  if (solid.bitmap == nullptr) return;
  solid.uvs = read_vertices<Vec2>(mesh, MeshAttribute::uv);
  for (Vec2& uv : solid.uvs) uv = texture_coordinates(solid.texture, uv);
}

void draw_meshes(Drawing& drawing, Stage& stage, Entity entity, std::span<const Mesh> meshes) {
  World& world = stage.world();
  const Matrix place = world_matrix(world, entity);
  const std::span<const Matrix> joints = joint_matrices(world, entity);
  for (const Mesh& mesh : meshes) {
    Solid solid{std::vector<Vec3>(mesh.vertex_count()),
                std::vector<Vec3>(mesh.stream(MeshAttribute::normal).count), read_indices(mesh)};
    const auto matrices = mesh.skin() ? skinning_matrices(world, entity, *mesh.skin())
                                      : joints.subspan(mesh.joint(), 1);
    if (!skin_mesh(mesh, matrices, morph_weights(world, entity), solid.positions, solid.normals))
      continue;
    for (Vec3& point : solid.positions) point = transform_point(place, point);
    for (Vec3& normal : solid.normals) normal = normalize(transform_vector(place, normal));
    paint(solid, mesh, stage.bitmaps());
    drawing.solids.push_back(std::move(solid));
  }
}

/// Two pyramids, base to base, which roll with the joint that they start at.
void add_bone(Solid& solid, const Matrix& from, Vec3 to, float widest) {
  const Vec3 start = from.position(), along = to - start;
  const Vec3 by_x = cross(along, from.column(0)), by_y = cross(along, from.column(1));
  const Vec3 side =
      normalize(length(by_x) > 0.4F * length(by_y) ? by_x : by_y, perpendicular(along));
  const float width = std::min(length(along) * 0.16F, widest);
  const Vec3 x = side * width, y = cross(normalize(along), side) * width,
             waist = start + along * 0.2F;
  const auto first = static_cast<std::uint32_t>(solid.positions.size());
  solid.positions.insert(solid.positions.end(),
                         {waist + x, waist + y, waist - x, waist - y, start, to});
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::uint32_t a = first + i, b = first + (i + 1) % 4;
    solid.indices.insert(solid.indices.end(), {b, a, first + 4, a, b, first + 5});
  }
}

void draw_particles(Drawing& drawing, Stage& stage, const Camera& camera) {
  World& world = stage.world();
  std::vector<ParticleInstance> instances(particle_counts(world).alive);
  const Transform lens{camera.eye, look_rotation(-camera.forward, camera.up)};
  std::vector<EffectVertex> vertices;
  for (const ParticleBatch& batch : fill_particles(world, instances)) {
    vertices.resize(4 * batch.instances.size());
    const std::size_t count = expand_billboards(batch, lens, vertices);
    const Blending blending = blending_of(batch.material);
    const auto sheet = batch.image.empty() ? nullptr : stage.sheet(batch.image);
    for (std::size_t i = 0; i + 3 < count; i += 4) {
      const EffectVertex* quad = &vertices[i];
      drawing.effects.push_back(
          {{quad[0].position, quad[1].position, quad[2].position, quad[3].position},
           quad->color,
           quad->color,
           blending,
           Softness::round,
           sheet,
           quad[0].uv,
           quad[2].uv});
    }
  }
}

void draw_trails(Drawing& drawing, World& world, const Camera& camera) {
  std::vector<EffectVertex> vertices(trail_vertex_count(world));
  for (const TrailStrip& strip : fill_trails(world, vertices, camera.eye)) {
    for (std::size_t i = 0; i + 3 < strip.vertices.size(); i += 2) {
      const EffectVertex* rungs = &strip.vertices[i];
      drawing.effects.push_back(
          {{rungs[0].position, rungs[1].position, rungs[3].position, rungs[2].position},
           rungs[0].color,
           rungs[2].color,
           blending_of(strip.material),
           Softness::across});
    }
  }
}

}  // namespace

std::vector<Mesh> shown_meshes(const Model& model, const std::function<bool(const Mesh&)>& hides) {
  std::vector<Mesh> meshes;
  for (const Asset& asset : model.bundle().assets(Mesh::asset_kind, &model)) {
    const Result<Mesh> mesh = Mesh::from(asset);
    if (!mesh || !mesh->visible() || mesh->lod() > 0 || mesh->joint() >= model.joint_count())
      continue;
    if (!hides || !hides(*mesh)) meshes.push_back(*mesh);
  }
  return meshes;
}

Color color_of(const Mesh& mesh, bool has_bitmap) {
  constexpr Color clays[] = {{0.52F, 0.42F, 0.3F},
                             {0.3F, 0.38F, 0.5F},
                             {0.52F, 0.32F, 0.24F},
                             {0.36F, 0.42F, 0.44F},
                             {0.46F, 0.44F, 0.42F}};
  const Color color = mesh.color();
  const bool is_white = std::min({color.r, color.g, color.b}) > 0.99F;
  if (!is_white || has_bitmap || mesh.stream(MeshAttribute::color).count > 0) return color;
  // A body is often in several pieces of one material; what it carries stands out from it.
  return clays[(Name(mesh.material()).hash % std::size(clays) + (mesh.skin() ? 0 : 1)) %
               std::size(clays)];
}

bool has_meshes(const Model& model) {
  return !model.bundle().assets(Mesh::asset_kind, &model).empty();
}

Blending blending_of(std::string_view material) {
  std::string name(material);
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.find("additive") != std::string::npos ? Blending::additive : Blending::alpha;
}

void draw_skeleton(Drawing& drawing, const World& world, Entity entity, bool solid) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return;
  const Matrix place = world_matrix(world, entity);
  std::vector<Matrix> pose;
  for (const Matrix& joint : joint_matrices(world, entity)) pose.push_back(place * joint);
  const Bones body = find_body(model->parents(), pose);
  Solid bones{.color = bone_color};
  for (const int joint : body.bones) {
    const Matrix& parent = pose[model->parents()[joint]];
    if (solid) {
      add_bone(bones, parent, pose[joint].position(),
               body.bones.size() > 8 ? body.size * 0.035F : HUGE_VALF);
    } else {
      drawing.lines.push_back(
          {parent.position(), pose[joint].position(), {1, 1, 1, 0.85F}, 1.5F, false});
    }
  }
  drawing.solids.push_back(std::move(bones));
  for (const int joint : body.joints) {
    drawing.dots.push_back(
        {pose[joint].position(), joint_color, body.bones.empty() ? 4 : 1.5F, false, solid});
  }
}

void draw_sprite(Drawing& drawing, Stage& stage, Entity entity) {
  const World& world = stage.world();
  const auto* sprite = world.find<Sprite>(entity);
  if (sprite == nullptr) return;
  const Matrix place =
      world_matrix(world, entity) * to_matrix({{sprite->position.x, sprite->position.y, 0},
                                               from_axis_angle({0, 0, 1}, sprite->rotation),
                                               {sprite->size.x, sprite->size.y, 1}});
  const auto add = [&](UvRect part, Color color) {
    const auto at = [&](float u, float v) {
      return transform_point(place, {u - 0.5F, 0.5F - v, 0});
    };
    drawing.sprites.push_back({{at(part.min.x, part.max.y), at(part.max.x, part.max.y),
                                at(part.max.x, part.min.y), at(part.min.x, part.min.y)},
                               color,
                               color});
  };
  const UvRect cell = sprite->uv;
  if (const auto sheet = stage.sheet(sprite->image)) {
    add({}, sprite->tint);
    drawing.sprites.back().bitmap = sheet;
    drawing.sprites.back().first_uv = {cell.min.x, cell.max.y};
    drawing.sprites.back().third_uv = {cell.max.x, cell.min.y};
    return;
  }
  // Without its sheet, the sprite shows which cell it would draw.
  const Color dimmed = sprite->tint * Color{0.3F, 0.3F, 0.3F};
  add(cell, sprite->tint);
  if (cell == UvRect{}) return;
  add({{0, 0}, {1, cell.min.y}}, dimmed);
  add({{0, cell.max.y}, {1, 1}}, dimmed);
  add({{0, cell.min.y}, {cell.min.x, cell.max.y}}, dimmed);
  add({{cell.max.x, cell.min.y}, {1, cell.max.y}}, dimmed);
}

Drawing draw(Stage& stage, const Camera& camera, const DrawOptions& options) {
  Drawing drawing;
  World& world = stage.world();
  for (const Actor& actor : stage.actors()) {
    if (!world.alive(actor.entity)) continue;
    if (const Model* model = model_of(world, actor.entity)) {
      const std::vector<Mesh> meshes = shown_meshes(*model, options.hides);
      const bool is_bare = meshes.empty();
      draw_meshes(drawing, stage, actor.entity, meshes);
      if (is_bare || options.skeleton) draw_skeleton(drawing, world, actor.entity, is_bare);
    }
    draw_sprite(drawing, stage, actor.entity);
    if (options.guides) draw_guides(drawing, stage, actor);
  }
  draw_particles(drawing, stage, camera);
  draw_trails(drawing, world, camera);
  return drawing;
}

}  // namespace animkiln::preview
