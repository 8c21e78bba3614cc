#include <animkiln/skinning.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/src/pose/vertex_run.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/skinning.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/pose/compose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

using Tag = hn::CappedTag<float, 8>;
using V = hn::Vec<Tag>;
using Quad = hn::Full128<float>;
using QuadLanes = hn::Vec<Quad>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());

/// A vector holds one row of a matrix or two, so this many cover it, the last two overlapping.
constexpr std::size_t parts = lanes == 8 ? 2 : 3;

struct Blended {
  V part[parts];
};

template <std::size_t Influences>
HWY_INLINE Blended blend_bones(const VertexRun& run, std::size_t vertex) {
  const std::size_t influences = Influences != 0 ? Influences : run.influences;
  const std::uint16_t* bones = run.bones + vertex * influences;
  const float* weights = run.weights + vertex * influences;
  Blended sum;
  for (std::size_t p = 0; p < parts; ++p) {
    sum.part[p] = hn::LoadU(Tag(), run.matrices[bones[0]].rows[p]) * splat<V>(weights[0]);
  }
  for (std::size_t i = 1; i < influences; ++i) {
    for (std::size_t p = 0; p < parts; ++p) {
      sum.part[p] = hn::MulAdd(hn::LoadU(Tag(), run.matrices[bones[i]].rows[p]),
                               splat<V>(weights[i]), sum.part[p]);
    }
  }
  return sum;
}

template <class D>
HWY_INLINE hn::Vec<D> in_each_block(D d, QuadLanes quad) {
  if constexpr (hn::MaxLanes(D()) == 8) {
    return hn::Combine(d, quad, quad);
  } else {
    return quad;
  }
}

template <class Lanes>
HWY_INLINE void store_vectors(const Lanes (&rows)[parts], Vec3* out) {
  const Quad quad;
  if constexpr (hn::MaxLanes(hn::DFromV<Lanes>()) == 8) {
    hn::StoreInterleaved3(hn::LowerHalf(quad, rows[0]), hn::LowerHalf(quad, rows[1]),
                          hn::UpperHalf(quad, rows[1]), quad, &out->x);
  } else {
    hn::StoreInterleaved3(rows[0], rows[1], rows[parts - 1], quad, &out->x);
  }
}

/// `columns` holds, for each part, the columns of four vertices' matrices.
template <bool Points>
HWY_INLINE void transform_four(const QuatLanes<V> (&columns)[parts], const Vec3* in, Vec3* out) {
  QuadLanes x;
  QuadLanes y;
  QuadLanes z;
  hn::LoadInterleaved3(Quad(), &in->x, x, y, z);
  V rows[parts];
  for (std::size_t p = 0; p < parts; ++p) {
    const V along_x = Points ? hn::MulAdd(columns[p].x, in_each_block(Tag(), x), columns[p].w)
                             : columns[p].x * in_each_block(Tag(), x);
    rows[p] = hn::MulAdd(columns[p].z, in_each_block(Tag(), z),
                         hn::MulAdd(columns[p].y, in_each_block(Tag(), y), along_x));
  }
  store_vectors(rows, out);
}

/// `Influences` is 0 for any number.
template <std::size_t Influences>
std::size_t skin_fours(const VertexRun run) {
  std::size_t vertex = 0;
  for (; vertex + 4 <= run.count; vertex += 4) {
    const Blended a = blend_bones<Influences>(run, vertex);
    const Blended b = blend_bones<Influences>(run, vertex + 1);
    const Blended c = blend_bones<Influences>(run, vertex + 2);
    const Blended d = blend_bones<Influences>(run, vertex + 3);
    QuatLanes<V> columns[parts];
    for (std::size_t p = 0; p < parts; ++p) {
      columns[p] = transpose_blocks(a.part[p], b.part[p], c.part[p], d.part[p]);
    }
    transform_four<true>(columns, run.positions + vertex, run.out_positions + vertex);
    if (run.out_normals != nullptr) {
      transform_four<false>(columns, run.normals + vertex, run.out_normals + vertex);
    }
  }
  return vertex;
}

#endif

void bind_bones(const Skin& skin, const Matrix* joints, Matrix* out) {
  const std::uint16_t* indices = skin.joints.data();
  const Matrix* binds = skin.inverse_binds.data();
  for (std::size_t bone = 0, count = skin.joints.size(); bone < count; ++bone)
    multiply_rows(joints[indices[bone]], binds[bone], out[bone]);
}

/// Returns how many vertices it did. It leaves a few at the end.
std::size_t skin_most([[maybe_unused]] const VertexRun& run) {
#if HWY_TARGET == HWY_SCALAR
  return 0;
#else
  return run.influences == 4 ? skin_fours<4>(run) : skin_fours<0>(run);
#endif
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln {

namespace detail {
namespace {

HWY_EXPORT(bind_bones);
HWY_EXPORT(skin_most);

Matrix blend_bones(const VertexRun& run, std::size_t vertex) {
  Matrix sum{{}};
  for (std::size_t i = vertex * run.influences; i < (vertex + 1) * run.influences; ++i) {
    for (int element = 0; element < 12; ++element) {
      sum.rows[element / 4][element % 4] +=
          run.matrices[run.bones[i]].rows[element / 4][element % 4] * run.weights[i];
    }
  }
  return sum;
}

void skin(const VertexRun& run) {
  const bool rigid = run.influences == 0;
  for (std::size_t vertex = rigid ? 0 : HWY_DYNAMIC_DISPATCH(skin_most)(run); vertex < run.count;
       ++vertex) {
    const Matrix matrix = rigid ? run.matrices[0] : blend_bones(run, vertex);
    run.out_positions[vertex] = transform_point(matrix, run.positions[vertex]);
    if (run.out_normals != nullptr)
      run.out_normals[vertex] = transform_vector(matrix, run.normals[vertex]);
  }
}

/// From the first morph that acts, the run reads its own output.
void apply_morphs(const Mesh& mesh, std::span<const float> morphs, VertexRun& run) {
  for (std::size_t index = 0; index < mesh.morph_target_count(); ++index) {
    const MorphTarget target = mesh.morph_target(index);
    const float weight = target.morph < morphs.size() ? morphs[target.morph] : 0;
    if (weight == 0) continue;
    if (run.positions != run.out_positions) {
      std::copy_n(std::exchange(run.positions, run.out_positions), run.count, run.out_positions);
      if (run.out_normals != nullptr) {
        std::copy_n(std::exchange(run.normals, run.out_normals), run.count, run.out_normals);
      }
    }
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      run.out_positions[target.vertices[i]] += target.position_offsets[i] * weight;
    }
    for (std::size_t i = 0; run.out_normals != nullptr && i < target.normal_offsets.size(); ++i) {
      run.out_normals[target.vertices[i]] += target.normal_offsets[i] * weight;
    }
  }
}

void decode_into_output(const Mesh& mesh, VertexRun& run) {
  mesh.read(MeshAttribute::position, {&run.out_positions->x, 3 * run.count});
  if (run.out_normals != nullptr)
    mesh.read(MeshAttribute::normal, {&run.out_normals->x, 3 * run.count});
  run.positions = run.out_positions;
  run.normals = run.out_normals;
}

/// Its vertices are in the output already.
void skin_compact(const Mesh& mesh, const VertexRun& whole) {
  std::array<float, 4 * max_compact_influences> weights;
  std::array<std::uint16_t, weights.size()> bones;
  VertexRun run = whole;
  run.bones = bones.data();
  run.weights = weights.data();
  for (std::size_t first = 0; first < whole.count; first += run.count) {
    run.count = mesh.read(MeshAttribute::bones, weights, first);
    for (std::size_t i = 0; i < run.count * run.influences; ++i)
      bones[i] = static_cast<std::uint16_t>(weights[i]);
    mesh.read(MeshAttribute::weights, weights, first);
    run.positions = run.out_positions = whole.out_positions + first;
    if (whole.out_normals != nullptr) run.normals = run.out_normals = whole.out_normals + first;
    skin(run);
  }
}

}  // namespace
}  // namespace detail

bool skinning_matrices(const Skin& skin, std::span<const Matrix> joint_matrices,
                       std::span<Matrix> out) {
  const std::size_t bones = skin.joints.size();
  std::uint16_t last_joint = 0;
  for (const std::uint16_t joint : skin.joints) last_joint = std::max(last_joint, joint);
  if (out.size() < bones || skin.inverse_binds.size() < bones ||
      (bones > 0 && last_joint >= joint_matrices.size())) {
    return false;
  }
  using namespace detail;
  HWY_DYNAMIC_DISPATCH(bind_bones)(skin, joint_matrices.data(), out.data());
  return true;
}

bool skin_mesh(const Mesh& mesh, std::span<const Matrix> matrices, std::span<const float> morphs,
               std::span<Vec3> positions, std::span<Vec3> normals) {
  const std::size_t count = mesh.vertex_count();
  if (matrices.size() < std::max<std::size_t>(mesh.bone_count(), 1) || positions.size() < count ||
      (!normals.empty() && normals.size() < count)) {
    return false;
  }
  detail::VertexRun run{.count = count,
                        .influences = mesh.influences(),
                        .matrices = matrices.data(),
                        .bones = mesh.bones().data(),
                        .weights = mesh.weights().data(),
                        .positions = mesh.positions().data(),
                        .normals = mesh.normals().data(),
                        .out_positions = positions.data(),
                        .out_normals = normals.empty() ? nullptr : normals.data()};
  const bool is_compact = mesh.is_compact() && count > 0;
  if (is_compact) detail::decode_into_output(mesh, run);
  detail::apply_morphs(mesh, morphs, run);
  is_compact&& run.influences > 0 ? detail::skin_compact(mesh, run) : detail::skin(run);
  return true;
}

}  // namespace animkiln
#endif
