#include "renderer.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/trails.h>

#include <algorithm>

#include "shaders.h"
#include "stage/draw.h"
#include "stage/vertices.h"

namespace viewer {

using namespace animkiln;

namespace {

/// The middle of a strip, where it is not softened.
constexpr Vec2 opaque{0, 0.5F};

void blend_as(std::string_view material) {
  const bool adds = preview::blending_of(material) == preview::Blending::additive;
  glBlendFunc(GL_SRC_ALPHA, adds ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

/// Short lines, so that it can fade toward its rim.
std::vector<EffectVertex> grid(const preview::Floor& ground) {
  constexpr int reach = 24;
  const auto snap = [&](float value) { return std::round(value / ground.cell) * ground.cell; };
  const auto vertex = [&](int x, int z) {
    const Vec3 point = Vec3{snap(ground.center.x), ground.center.y, snap(ground.center.z)} +
                       Vec3{static_cast<float>(x), 0, static_cast<float>(z)} * ground.cell;
    const float fade = 1 - distance(point, ground.center) / (reach * ground.cell);
    return EffectVertex{point, opaque, {0.12F, 0.135F, 0.18F, std::max(fade, 0.0F)}};
  };
  std::vector<EffectVertex> lines;
  for (int a = -reach; a < reach; ++a) {
    for (int b = -reach; b < reach; ++b)
      lines.insert(lines.end(), {vertex(a, b), vertex(a + 1, b), vertex(a, b), vertex(a, b + 1)});
  }
  return lines;
}

}  // namespace

Renderer::GpuMesh::GpuMesh(const Mesh& source) : mesh(source) {
  array.bind();
  indices.upload(mesh.stream(MeshAttribute::indices).bytes, GL_STATIC_DRAW);
  attribute(0, positions, mesh.stream(MeshAttribute::position));
  if (mesh.morph_target_count() > 0) attribute(0, 3, sizeof(Vec3));  // See `upload_morphed`.
  attribute(1, normals, mesh.stream(MeshAttribute::normal));
  attribute(2, bones, mesh.stream(MeshAttribute::bones));
  attribute(3, weights, mesh.stream(MeshAttribute::weights));
  attribute(4, uvs, mesh.stream(MeshAttribute::uv));
  attribute(5, colors, mesh.stream(MeshAttribute::color));
}

Renderer::Renderer()
    : mesh_program_(shaders::common, shaders::mesh_vertex, shaders::mesh_fragment),
      particle_program_(shaders::common, shaders::particle_vertex, shaders::soft_fragment),
      strip_program_(shaders::common, shaders::strip_vertex, shaders::soft_fragment) {
  glBindBuffer(GL_ARRAY_BUFFER, stream_.id());
  particle_array_.bind();
  attribute(0, 4, sizeof(ParticleInstance), offsetof(ParticleInstance, position));
  attribute(1, 4, sizeof(ParticleInstance), offsetof(ParticleInstance, velocity));
  attribute(2, 4, sizeof(ParticleInstance), offsetof(ParticleInstance, color));
  attribute(3, 1, sizeof(ParticleInstance), offsetof(ParticleInstance, frame), GL_UNSIGNED_INT);
  for (const GLuint location : {0, 1, 2, 3}) glVertexAttribDivisor(location, 1);
  strip_array_.bind();
  attribute(0, 3, sizeof(EffectVertex), offsetof(EffectVertex, position));
  attribute(1, 2, sizeof(EffectVertex), offsetof(EffectVertex, uv));
  attribute(2, 4, sizeof(EffectVertex), offsetof(EffectVertex, color));
}

void Renderer::begin(const Camera& camera, const preview::Floor& ground) {
  for (const Program* program : {&mesh_program_, &particle_program_, &strip_program_}) {
    program->use();
    program->set("sheet", 1);
    program->set("eye", camera.eye);
    program->set("right", camera.right);
    program->set("up", camera.up);
    program->set("forward", camera.forward);
    program->set("lens",
                 Vec3{2 * camera.focal / static_cast<float>(camera.size.width),
                      2 * camera.focal / static_cast<float>(camera.size.height), ground.cell / 4});
  }
  std::erase_if(textures_, [](const auto& entry) { return entry.first.use_count() == 1; });
  glDepthMask(GL_TRUE);
  glClearColor(0.137F, 0.153F, 0.188F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_BLEND);
  blend_as({});
  glDisable(GL_DEPTH_TEST);
  draw_vertices(GL_LINES, grid(ground));
  glEnable(GL_DEPTH_TEST);
}

/// After a reload the model is in another bundle, and is sent again.
const Renderer::GpuModel& Renderer::uploaded(const Model& model) {
  GpuModel& gpu = models_[std::string(model.name())];
  if (gpu.bundle == model.bundle()) return gpu;
  gpu.meshes.clear();
  gpu.bundle = model.bundle();
  for (const Mesh& mesh : preview::shown_meshes(model)) gpu.meshes.emplace_back(mesh);
  return gpu;
}

void Renderer::draw_characters(preview::Stage& stage, std::span<const Entity> entities) {
  const World& world = stage.world();
  std::map<std::string_view, std::vector<Entity>> by_model;
  for (const Entity entity : entities) {
    if (const Model* model = model_of(world, entity)) by_model[model->name()].push_back(entity);
  }
  mesh_program_.use();
  for (const auto& [name, group] : by_model)
    draw_model(stage, *model_of(world, group.front()), group);
}

void Renderer::use_bitmap(const Program& program,
                          const std::shared_ptr<const preview::Bitmap>& bitmap,
                          const MeshTexture& how) {
  program.set("textured", bitmap != nullptr ? 1 : 0);
  if (bitmap == nullptr) return;
  glActiveTexture(GL_TEXTURE1);
  textures_.try_emplace(bitmap, *bitmap).first->second.bind(how);
  glActiveTexture(GL_TEXTURE0);
}

void Renderer::use_material(const Mesh& mesh, preview::Bitmaps& bitmaps) {
  const std::optional<MeshTexture> found = preview::base_texture(mesh);
  const MeshTexture texture = found.value_or(MeshTexture{});
  const auto bitmap = found ? bitmaps.find(preview::image_of(mesh, texture)) : nullptr;
  use_bitmap(mesh_program_, bitmap, texture);
  const MeshStream uvs = mesh.stream(MeshAttribute::uv);
  const auto placed = [&](float u, float v) {
    return preview::texture_coordinates(texture, {uvs.offset.x + u, uvs.offset.y + v});
  };
  mesh_program_.set("uv_origin", placed(0, 0));
  mesh_program_.set("uv_across", placed(uvs.scale.x, 0) - placed(0, 0));
  mesh_program_.set("uv_down", placed(0, uvs.scale.y) - placed(0, 0));
  mesh_program_.set("albedo", preview::color_of(mesh, bitmap != nullptr));
  const MeshShading shading = mesh.shading();
  mesh_program_.set("cutoff", shading.alpha_mode == AlphaMode::opaque ? -1 : shading.alpha_cutoff);
  glVertexAttrib4f(5, 1, 1, 1, 1);
}

void Renderer::draw_model(preview::Stage& stage, const Model& model,
                          std::span<const Entity> entities) {
  World& world = stage.world();
  std::optional<std::size_t> skin_in_palette;
  for (const GpuMesh& gpu : uploaded(model).meshes) {
    const Mesh& mesh = gpu.mesh;
    if (!mesh.skin() || mesh.skin() != skin_in_palette) upload_palette(world, mesh, entities);
    skin_in_palette = mesh.skin();
    gpu.array.bind();
    if (!mesh.skin()) {
      // A rigid mesh is a skinned one with a single bone.
      glVertexAttrib4f(2, 0, 0, 0, 0);
      glVertexAttrib4f(3, 1, 0, 0, 0);
    }
    use_material(mesh, stage.bitmaps());
    // Morphs are applied here, so each character needs its own call for a mesh that has them.
    const bool morphs = mesh.morph_target_count() > 0;
    const MeshStream positions = morphs ? MeshStream{} : mesh.stream(MeshAttribute::position);
    const MeshStream indices = mesh.stream(MeshAttribute::indices);
    mesh_program_.set("position_scale", positions.scale);
    mesh_program_.set("position_offset", positions.offset);
    const std::size_t at_once = morphs ? 1 : entities.size();
    for (std::size_t first = 0; first < entities.size(); first += at_once) {
      if (morphs) upload_morphed(gpu, morph_weights(world, entities[first]));
      mesh_program_.set("first_instance", static_cast<int>(first));
      glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices.count),
                              number_type(indices.format), nullptr, static_cast<GLsizei>(at_once));
    }
  }
}

void Renderer::upload_palette(World& world, const Mesh& mesh, std::span<const Entity> entities) {
  matrices_.clear();
  for (const Entity entity : entities) {
    const Matrix place = world_matrix(world, entity);
    const auto bones = mesh.skin() ? skinning_matrices(world, entity, *mesh.skin())
                                   : joint_matrices(world, entity).subspan(mesh.joint(), 1);
    for (const Matrix& bone : bones) matrices_.push_back(place * bone);
  }
  palette_.upload(matrices_);
  mesh_program_.set("bone_count", static_cast<int>(matrices_.size() / entities.size()));
}

void Renderer::upload_morphed(const GpuMesh& gpu, std::span<const float> weights) {
  morphed_ = preview::read_vertices<Vec3>(gpu.mesh, MeshAttribute::position);
  for (std::size_t i = 0; i < gpu.mesh.morph_target_count(); ++i) {
    const MorphTarget target = gpu.mesh.morph_target(i);
    if (target.morph >= weights.size() || weights[target.morph] == 0) continue;
    for (std::size_t moved = 0; moved < target.vertices.size(); ++moved) {
      morphed_[target.vertices[moved]] += target.position_offsets[moved] * weights[target.morph];
    }
  }
  gpu.positions.upload<Vec3>(morphed_);
}

void Renderer::draw_shapes(const preview::Drawing& drawing) {
  vertices_.clear();
  for (const preview::Solid& solid : drawing.solids) {
    for (std::size_t i = 0; i + 2 < solid.indices.size(); i += 3) {
      const auto corner = [&](std::size_t n) { return solid.positions[solid.indices[i + n]]; };
      const Vec3 normal = normalize(cross(corner(1) - corner(0), corner(2) - corner(0)));
      const float light = 0.25F + 0.75F * std::abs(dot(normal, {0.36F, 0.8F, 0.48F}));
      for (const int n : {0, 1, 2})
        vertices_.push_back({corner(n), opaque, solid.color * Color{light, light, light}});
    }
  }
  draw_vertices(GL_TRIANGLES, vertices_);
  for (const preview::Patch& sprite : drawing.sprites) {
    const Vec2 first = sprite.first_uv, third = sprite.third_uv;
    const Vec2 uvs[] = {first, {third.x, first.y}, third, {first.x, third.y}};
    vertices_.clear();
    for (const int n : {0, 1, 3, 2})
      vertices_.push_back({sprite.corners[n], sprite.bitmap ? uvs[n] : opaque, sprite.color});
    draw_vertices(GL_TRIANGLE_STRIP, vertices_, sprite.bitmap);
  }
}

void Renderer::draw_effects(preview::Stage& stage, Vec3 eye) {
  World& world = stage.world();
  glDepthMask(GL_FALSE);
  vertices_.resize(trail_vertex_count(world));
  for (const TrailStrip& strip : fill_trails(world, vertices_, eye)) {
    blend_as(strip.material);
    draw_vertices(GL_TRIANGLE_STRIP, strip.vertices);
  }

  particle_program_.use();
  particle_array_.bind();
  instances_.resize(particle_counts(world).alive);
  for (const ParticleBatch& batch : fill_particles(world, instances_, {.sort_from = eye})) {
    blend_as(batch.material);
    particle_program_.set("billboard", static_cast<int>(batch.billboard));
    particle_program_.set("stretch", batch.stretch);
    particle_program_.set("cells",
                          Vec2{static_cast<float>(batch.columns), static_cast<float>(batch.rows)});
    use_bitmap(particle_program_, batch.image.empty() ? nullptr : stage.sheet(batch.image));
    stream_.upload(batch.instances);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.instances.size()));
  }
}

void Renderer::draw_vertices(GLenum mode, std::span<const EffectVertex> vertices,
                             const std::shared_ptr<const preview::Bitmap>& bitmap) {
  strip_program_.use();
  use_bitmap(strip_program_, bitmap);
  strip_array_.bind();
  stream_.upload(vertices);
  glDrawArrays(mode, 0, static_cast<GLsizei>(vertices.size()));
}

}  // namespace viewer
