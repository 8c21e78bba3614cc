#include "cli/export/materials.h"

#include <algorithm>

#include "cli/preview/files/encoders.h"
#include "cli/shell/log.h"
#include "samples/viewer/stage/bitmap.h"

namespace animkiln::exporter {
namespace {

template <class T>
int find_or_append(std::vector<T>& list, T item) {
  const auto found = std::find(list.begin(), list.end(), item);
  return found != list.end() ? static_cast<int>(found - list.begin())
                             : append(list, std::move(item));
}

double unit(float value) { return std::clamp(value, 0.0F, 1.0F); }

tinygltf::Sampler sampler_for(const MeshTexture& texture) {
  constexpr int wraps[] = {TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                           TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT};
  tinygltf::Sampler sampler;
  sampler.wrapS = wraps[static_cast<std::size_t>(texture.wrap_u) % std::size(wraps)];
  sampler.wrapT = wraps[static_cast<std::size_t>(texture.wrap_v) % std::size(wraps)];
  sampler.magFilter =
      texture.nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
  sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  return sampler;
}

tinygltf::Value pair_value(Vec2 pair) {
  return tinygltf::Value(
      tinygltf::Value::Array{tinygltf::Value(double{pair.x}), tinygltf::Value(double{pair.y})});
}

}  // namespace

int Materials::add_image(const EncodedImage& image) {
  const auto [entry, is_new] = images_.try_emplace(image.index(), -1);
  if (!is_new) return entry->second;
  tinygltf::Image added;
  added.name = image.name();
  added.mimeType = image.media_type();
  if (added.mimeType == "image/png" || added.mimeType == "image/jpeg") {
    added.bufferView = file_.add_view(image.file());
  } else if (const auto bitmap = preview::Bitmap::decode(image)) {
    const std::string png = preview::encode_png(*bitmap);
    added.mimeType = "image/png";
    added.bufferView = file_.add_view(std::as_bytes(std::span(png)));
  } else {
    cli::log_warning(image.error("is left out, since it cannot be turned into a PNG").message);
    return -1;
  }
  return entry->second = append(file_.model().images, added);
}

template <class Info>
void Materials::refer(Info& info, const Mesh& mesh, const MeshTexture& texture) {
  tinygltf::Model& model = file_.model();
  const std::optional<EncodedImage> image = preview::image_of(mesh, texture);
  tinygltf::Texture added;
  added.source = image ? add_image(*image) : -1;
  if (added.source < 0) return;
  added.sampler = find_or_append(model.samplers, sampler_for(texture));
  info.index = find_or_append(model.textures, added);
  if (texture.offset == Vec2{} && texture.scale == Vec2{1, 1} && texture.rotation == 0) return;
  const std::string extension = "KHR_texture_transform";
  find_or_append(model.extensionsUsed, extension);
  info.extensions[extension] = tinygltf::Value(
      tinygltf::Value::Object{{"offset", pair_value(texture.offset)},
                              {"scale", pair_value(texture.scale)},
                              {"rotation", tinygltf::Value(double{texture.rotation})}});
}

int Materials::add(const Mesh& mesh) {
  const MeshShading shading = mesh.shading();
  const Color color = mesh.color();
  tinygltf::Material material;
  auto& pbr = material.pbrMetallicRoughness;
  material.name = mesh.material();
  pbr.baseColorFactor = {unit(color.r), unit(color.g), unit(color.b), unit(color.a)};
  pbr.metallicFactor = unit(shading.metallic);
  pbr.roughnessFactor = unit(shading.roughness);
  material.emissiveFactor = {unit(shading.emissive.x), unit(shading.emissive.y),
                             unit(shading.emissive.z)};
  material.doubleSided = shading.double_sided;
  if (shading.unlit) {
    const std::string extension = "KHR_materials_unlit";
    find_or_append(file_.model().extensionsUsed, extension);
    material.extensions[extension] = tinygltf::Value(tinygltf::Value::Object{});
  }
  if (shading.alpha_mode == AlphaMode::blend) material.alphaMode = "BLEND";
  if (shading.alpha_mode == AlphaMode::mask) {
    material.alphaMode = "MASK";
    material.alphaCutoff = std::max(shading.alpha_cutoff, 0.0F);
  }
  for (std::size_t i = 0; i < mesh.texture_count() && mesh.stream(MeshAttribute::uv).count > 0;
       ++i) {
    const MeshTexture texture = mesh.texture(i);
    switch (texture.slot) {
      case TextureSlot::base_color:
        refer(pbr.baseColorTexture, mesh, texture);
        break;
      case TextureSlot::metallic_roughness:
        refer(pbr.metallicRoughnessTexture, mesh, texture);
        break;
      case TextureSlot::normal:
        refer(material.normalTexture, mesh, texture);
        material.normalTexture.scale = texture.strength;
        break;
      case TextureSlot::occlusion:
        refer(material.occlusionTexture, mesh, texture);
        material.occlusionTexture.strength = unit(texture.strength);
        break;
      case TextureSlot::emissive:
        refer(material.emissiveTexture, mesh, texture);
        // Without the image that confines it, the whole surface would glow.
        if (material.emissiveTexture.index < 0) material.emissiveFactor = {0, 0, 0};
        break;
      default:
        break;  // glTF has no slot for the others.
    }
  }
  return find_or_append(file_.model().materials, material);
}

}  // namespace animkiln::exporter
