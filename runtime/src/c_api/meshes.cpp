#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

AkStatus ak_mesh(AkBundle bundle, uint32_t mesh, AkMesh* out, size_t size) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    const MeshShading shading = view.shading();
    return give(
        out, size,
        AkMesh{to_c(view.material()), to_c(view.color()), static_cast<uint32_t>(view.joint()),
               view.skin() ? static_cast<int32_t>(*view.skin()) : -1, view.visible(),
               static_cast<uint32_t>(view.lod()), shading.metallic, shading.roughness,
               to_c(shading.emissive), static_cast<uint32_t>(shading.alpha_mode),
               shading.alpha_cutoff, shading.double_sided});
  });
}

AkStatus ak_mesh_stream(AkBundle bundle, uint32_t mesh, uint32_t attribute, AkStream* out,
                        size_t size) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    if (attribute > ak_indices) return out_of_range("the attribute");
    const MeshStream stream = view.stream(static_cast<MeshAttribute>(attribute));
    return give(
        out, size,
        AkStream{stream.bytes.data(), static_cast<uint32_t>(stream.format),
                 static_cast<uint32_t>(stream.count), static_cast<uint32_t>(stream.components),
                 static_cast<uint32_t>(stream.stride), to_c(stream.scale), to_c(stream.offset)});
  });
}

AkStatus ak_read_mesh(AkBundle bundle, uint32_t mesh, uint32_t attribute, float* out,
                      size_t capacity, size_t* count) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    if (attribute > ak_indices) return out_of_range("the attribute");
    const auto which = static_cast<MeshAttribute>(attribute);
    const MeshStream stream = view.stream(which);
    return give_count(out, capacity, count, stream.count * stream.components,
                      [&] { view.read(which, {out, *count}); });
  });
}

AkStatus ak_read_mesh_indices(AkBundle bundle, uint32_t mesh, uint32_t* out, size_t capacity,
                              size_t* count) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    return give_count(out, capacity, count, view.stream(MeshAttribute::indices).count,
                      [&] { view.read_indices({out, *count}); });
  });
}

AkStatus ak_mesh_textures(AkBundle bundle, uint32_t mesh, AkTexture* out, size_t item_size,
                          size_t capacity, size_t* count) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    return give_list(out, item_size, capacity, count, view.texture_count(), [&](size_t i) {
      const MeshTexture texture = view.texture(i);
      return AkTexture{to_c(texture.image),
                       static_cast<uint32_t>(texture.slot),
                       static_cast<uint32_t>(texture.wrap_u),
                       static_cast<uint32_t>(texture.wrap_v),
                       texture.nearest,
                       to_c(texture.offset),
                       to_c(texture.scale),
                       texture.rotation};
    });
  });
}

AkStatus ak_morph_targets(AkBundle bundle, uint32_t mesh, AkMorphTarget* out, size_t item_size,
                          size_t capacity, size_t* count) {
  return with_view<Mesh>(bundle, mesh, [&](const Mesh& view) {
    return give_list(out, item_size, capacity, count, view.morph_target_count(), [&](size_t i) {
      const MorphTarget target = view.morph_target(i);
      const auto first = [](std::span<const Vec3> offsets) {
        return offsets.empty() ? nullptr : reinterpret_cast<const AkVec3*>(offsets.data());
      };
      return AkMorphTarget{
          target.vertices.data(), first(target.position_offsets), first(target.normal_offsets),
          static_cast<uint32_t>(target.vertices.size()), static_cast<uint32_t>(target.morph)};
    });
  });
}

AkStatus ak_image(AkBundle bundle, uint32_t image, AkString* media_type, AkString* file) {
  return with_view<EncodedImage>(bundle, image, [&](const EncodedImage& view) {
    if (file == nullptr) return null_pointer();
    *file = {reinterpret_cast<const char*>(view.file().data()), view.file().size()};
    return give(media_type, to_c(view.media_type()));
  });
}
