#include <animkiln/bundle.h>
#include <animkiln/skinning.h>

#include "importers/write/model_writer.h"
#include "tests/support/near.h"
#include "tests/support/simd.h"

namespace animkiln::importers {
namespace {

using test::must;
using test::near;

constexpr int bones = 7;

source::Mesh fan(int influences) {
  source::Mesh mesh{.skin = influences > 0 ? 0 : -1, .influences = influences};
  for (std::uint32_t v = 0; v < 11; ++v) {
    mesh.positions.push_back({v * std::cos(v * 0.2F), v * std::sin(v * 0.2F), 1});
    if (v >= 2) mesh.indices.insert(mesh.indices.end(), {0, v - 1, v});
    for (int i = 0; i < influences; ++i) {
      mesh.bones.push_back((v + i) % bones);
      mesh.weights.push_back(1 + i * v % 3);
    }
  }
  mesh.morph_targets = {{0, {1, 10}, {{0, 0, 2}, {2, 0, 0}}, {{1, 0, 0}, {0, 1, 0}}}};
  return mesh;
}

Result<Bundle> bundle_of(const source::Mesh& mesh) {
  const source::Model model{
      .joints = {{"root"}},
      .morphs = {{"bulge"}},
      .skins = {{"skin", std::vector<int>(bones), std::vector(bones, glm::dmat4(1))}}};
  BundleBuilder builder;
  builder.add("model", encode_model(model));
  builder.add("mesh", encode_mesh(mesh), "model");
  return builder.finish();
}

TEST_CASE("skinning: vertices are morphed, then moved by the mean of their bones") {
  std::vector<Matrix> matrices(bones);
  for (int i = 0; i < bones; ++i)
    matrices[i] = to_matrix({{1, i * 0.5F, 0}, from_euler({i * 0.3F, 1, 0}), {1, 1, 2}});

  for (const int influences : {0, 2, 4, 6}) {
    const source::Mesh source = fan(influences);
    const Bundle bundle = must(bundle_of(source));
    const Mesh mesh = must(bundle.find<Mesh>("mesh"));
    CHECK(mesh.influences() == (influences + 3) / 4 * 4);
    test::on_each_simd_target([&] {
      std::vector<Vec3> positions(11);
      std::vector<Vec3> normals(11);
      const float morph = 0.5F;
      REQUIRE(skin_mesh(mesh, matrices, {&morph, 1}, positions, normals));
      for (int v = 0; v < 11; ++v) {
        const Vec3 point = source.positions[v] + Vec3{v == 10 ? 1.0F : 0, 0, v == 1 ? 1.0F : 0};
        const Vec3 normal{v == 1 ? 0.5F : 0, v == 10 ? 0.5F : 0, 1};
        Vec3 moved;
        Vec3 turned;
        float total = 0;
        for (int i = 0; i < std::max(influences, 1); ++i) {
          const Matrix& bone = matrices[influences > 0 ? source.bones[v * influences + i] : 0];
          const float weight = influences > 0 ? source.weights[v * influences + i] : 1;
          moved += transform_point(bone, point) * weight;
          turned += transform_vector(bone, normal) * weight;
          total += weight;
        }
        CHECK(positions[v] == near(moved / total));
        CHECK(normals[v] == near(turned / total));
      }
    });
  }
}

TEST_CASE("skinning: what would read out of bounds is refused") {
  const Bundle bundle = must(bundle_of(fan(4)));
  std::vector<Vec3> positions(11);
  const std::vector<Matrix> matrices(bones);
  const Mesh mesh = must(bundle.find<Mesh>("mesh"));
  CHECK(skin_mesh(mesh, matrices, {}, positions));
  CHECK_FALSE(skin_mesh(mesh, std::span(matrices).first(bones - 1), {}, positions));
  CHECK_FALSE(skin_mesh(mesh, matrices, {}, std::span(positions).first(10)));

  source::Mesh wrong = fan(4);
  wrong.bones[5] = bones;
  CHECK_FALSE(bundle_of(wrong));
  wrong = fan(4);
  wrong.morph_targets[0].vertices[1] = 11;
  CHECK_FALSE(bundle_of(wrong));
}

TEST_CASE("mesh: visibility and the level of detail are stored") {
  source::Mesh source = fan(0);
  source.visible = false;
  source.lod = 2;
  const Bundle plain = must(bundle_of(fan(0))), marked = must(bundle_of(source));
  CHECK(must(plain.find<Mesh>("mesh")).visible());
  CHECK(must(plain.find<Mesh>("mesh")).lod() == 0);
  CHECK_FALSE(must(marked.find<Mesh>("mesh")).visible());
  CHECK(must(marked.find<Mesh>("mesh")).lod() == 2);
}

TEST_CASE("mesh: a normal that is not finite is its faces', and the others are kept") {
  source::Mesh source = fan(0);
  source.normals.resize(11, {2, 0, 0});
  source.normals[3].y = NAN;
  const Bundle bundle = must(bundle_of(source));
  CHECK(must(bundle.find<Mesh>("mesh")).normals()[3] == near(Vec3{0, 0, 1}));
  CHECK(must(bundle.find<Mesh>("mesh")).normals()[4] == near(Vec3{1, 0, 0}));
}

TEST_CASE("mesh: its check reads only the sizes of its model, and survives damage to any byte") {
  const Bundle whole = must(bundle_of(fan(4)));
  const std::span<const std::byte> model = must(whole.model("model")).bytes();
  int refused = 0, only_model_refused = 0;
  for (const std::byte& byte : model) {
    std::vector<std::byte> bytes(whole.bytes().begin(), whole.bytes().end());
    bytes[&byte - whole.bytes().data()] ^= std::byte{0xFF};
    const Bundle bundle = must(Bundle::adopt(std::move(bytes)));
    const Result<Model> owner = bundle.model("model");
    if (!bundle.find<Mesh>("mesh")) {
      ++refused;
    } else if (!owner && owner.error().message.ends_with("is damaged")) {
      ++only_model_refused;
    }
  }
  CHECK(refused > 0);
  CHECK(only_model_refused > 0);
}

}  // namespace
}  // namespace animkiln::importers
