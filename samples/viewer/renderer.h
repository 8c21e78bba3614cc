#pragma once

#include <animkiln/bundle.h>
#include <animkiln/mesh.h>
#include <animkiln/particles.h>
#include <animkiln/world.h>

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "gl.h"
#include "stage/camera.h"
#include "stage/drawing.h"
#include "stage/stage.h"

// How to feed a renderer from the runtime: meshes go to the GPU once, straight from the bundle, and
// each frame sends only matrices, particle instances and trail strips.
namespace viewer {

using animkiln::preview::Camera;

class Renderer {
 public:
  Renderer();

  void begin(const Camera& camera, const animkiln::preview::Floor& ground);
  /// One draw call for each mesh of each model, however many entities have it.
  void draw_characters(animkiln::preview::Stage& stage, std::span<const animkiln::Entity> entities);
  /// Solids and sprites.
  void draw_shapes(const animkiln::preview::Drawing& drawing);
  /// Last, since they blend.
  void draw_effects(animkiln::preview::Stage& stage, animkiln::Vec3 eye);

 private:
  struct GpuMesh {
    explicit GpuMesh(const animkiln::Mesh& source);

    animkiln::Mesh mesh;
    VertexArray array;
    Buffer positions, normals, uvs, colors, bones, weights, indices{GL_ELEMENT_ARRAY_BUFFER};
  };
  struct GpuModel {
    std::optional<animkiln::Bundle> bundle;  ///< Keeps the meshes' views valid.
    std::deque<GpuMesh> meshes;
  };

  const GpuModel& uploaded(const animkiln::Model& model);
  void draw_model(animkiln::preview::Stage& stage, const animkiln::Model& model,
                  std::span<const animkiln::Entity> entities);
  void use_material(const animkiln::Mesh& mesh, animkiln::preview::Bitmaps& bitmaps);
  /// Null leaves the program untextured.
  void use_bitmap(const Program& program,
                  const std::shared_ptr<const animkiln::preview::Bitmap>& bitmap,
                  const animkiln::MeshTexture& how = {});
  void upload_palette(animkiln::World& world, const animkiln::Mesh& mesh,
                      std::span<const animkiln::Entity> entities);
  void upload_morphed(const GpuMesh& gpu, std::span<const float> weights);
  void draw_vertices(GLenum mode, std::span<const animkiln::EffectVertex> vertices,
                     const std::shared_ptr<const animkiln::preview::Bitmap>& bitmap = nullptr);

  Program mesh_program_, particle_program_, strip_program_;
  std::map<std::string, GpuModel, std::less<>> models_;
  std::map<std::shared_ptr<const animkiln::preview::Bitmap>, Texture> textures_;
  MatrixTexture palette_;
  VertexArray particle_array_, strip_array_;
  Buffer stream_;

  std::vector<animkiln::Matrix> matrices_;
  std::vector<animkiln::Vec3> morphed_;
  std::vector<animkiln::ParticleInstance> instances_;
  std::vector<animkiln::EffectVertex> vertices_;
};

}  // namespace viewer
