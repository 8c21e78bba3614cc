#include "importers/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "importers/gltf/uri.h"

namespace animkiln::importers::gltf {
namespace {

/// A material's numbers are not worth refusing a model for.
float factor(double value, double most = 1) {
  return static_cast<float>(std::isfinite(value) ? std::clamp(value, 0.0, most) : 0);
}

void read_placement(const Json& transform, MeshTexture& use) {
  std::array<double, 2> offset{}, scale{1, 1};
  transform["offset"].numbers(offset);
  transform["scale"].numbers(scale);
  const MeshTexture read{.offset = {static_cast<float>(offset[0]), static_cast<float>(offset[1])},
                         .scale = {static_cast<float>(scale[0]), static_cast<float>(scale[1])},
                         .rotation = static_cast<float>(transform["rotation"].number(0))};
  if (!is_finite(read.offset + read.scale * read.rotation)) return;
  use.offset = read.offset;
  use.scale = read.scale;
  use.rotation = read.rotation;
}

/// Quantised coordinates get their range back from the transform of the material's textures.
void dequantize_uvs(const Json& material, source::Mesh& mesh) {
  const Json pbr = material["pbrMetallicRoughness"];
  for (const Json& texture : {pbr["baseColorTexture"], pbr["metallicRoughnessTexture"],
                              material["normalTexture"], material["emissiveTexture"]}) {
    const Json transform = texture["extensions"]["KHR_texture_transform"];
    if (!transform || texture["texCoord"].size(0) != 0) continue;
    std::array<double, 2> offset{}, scale{1, 1};
    transform["offset"].numbers(offset);
    transform["scale"].numbers(scale);
    const double angle = transform["rotation"].number(0);
    const double cosine = std::cos(angle), sine = std::sin(angle);
    for (Vec2& uv : mesh.uvs) {
      const double u = uv.x * scale[0], v = uv.y * scale[1];
      uv = {static_cast<float>(offset[0] + cosine * u + sine * v),
            static_cast<float>(offset[1] - sine * u + cosine * v)};
    }
    return;
  }
}

TextureWrap wrap_of(const Json& mode) {
  constexpr std::size_t clamp_to_edge = 33071, mirrored_repeat = 33648;
  const std::size_t number = mode.size(0);
  return number == clamp_to_edge     ? TextureWrap::clamp
         : number == mirrored_repeat ? TextureWrap::mirror
                                     : TextureWrap::repeat;
}

MeshShading read_shading(const Json& material) {
  const Json pbr = material["pbrMetallicRoughness"];
  const std::string_view mode = material["alphaMode"].string();
  std::array<double, 3> glow{};
  material["emissiveFactor"].numbers(glow);
  return {factor(pbr["metallicFactor"].number(pbr || !material["extensions"] ? 1 : 0)),
          factor(pbr["roughnessFactor"].number(1)),
          {factor(glow[0]), factor(glow[1]), factor(glow[2])},
          mode == "MASK"    ? AlphaMode::mask
          : mode == "BLEND" ? AlphaMode::blend
                            : AlphaMode::opaque,
          factor(material["alphaCutoff"].number(0.5), 2),
          material["doubleSided"].flag(),
          static_cast<bool>(material["extensions"]["KHR_materials_unlit"])};
}

}  // namespace

const std::vector<Json>& MaterialReader::list(const char* name) {
  if (!lists_.contains(name)) lists_[name] = document_[name].items();
  return lists_[name];
}

std::string MaterialReader::add_image(const Json& reference) {
  const Json& image = reference.among(list("images"));
  const std::string_view uri = image["uri"].string();
  const bool is_file = !uri.empty() && !uri.starts_with("data:");
  const std::string wanted = is_file ? file_name_of(decode_percents(uri))
                                     : document_.name_of(image, "image", reference.size());
  const auto [name, is_new] =
      names_.name(is_file ? std::string(uri) : std::to_string(reference.size()), wanted);
  const ReadContext& context = document_.context();
  if (!is_new || !context.images) return name;
  const auto read = [&] {
    std::string bytes = uri.empty()
                            ? std::string(accessors_.buffers().view(image["bufferView"]).bytes)
                            : document_.read_uri(image["uri"]);
    document_.spend(image, bytes.size());
    return bytes;
  };
  if (std::optional<ImageDesc> loaded = load_image(name, read, {context.file}, context.diagnostics))
    model_.images[name] = *std::move(loaded);
  return name;
}

void MaterialReader::add_texture(const Json& reference, TextureSlot slot, source::Mesh& mesh) {
  if (!reference) return;
  const Json transform = reference["extensions"]["KHR_texture_transform"];
  if (transform["texCoord"].size(reference["texCoord"].size(0)) != 0)
    reference.fail("bad-image",
                   "uses a second set of texture coordinates, which a bundle does not hold");
  const Json& texture = reference["index"].among(list("textures"));
  Json image = texture["source"];
  for (const Json& extension : texture["extensions"].members()) {
    if (!image) image = extension.find("source");
  }
  if (!image) return;
  source::Texture added{add_image(image), {.slot = slot}};
  read_placement(transform, added.use);
  if (slot == TextureSlot::occlusion) added.use.strength = factor(reference["strength"].number(1));
  if (slot == TextureSlot::normal)
    added.use.strength = static_cast<float>(std::clamp(reference["scale"].number(1), -1e3, 1e3));
  if (const Json index = texture["sampler"]) {
    constexpr std::size_t nearest = 9728;
    const Json& sampler = index.among(list("samplers"));
    added.use.wrap_u = wrap_of(sampler["wrapS"]);
    added.use.wrap_v = wrap_of(sampler["wrapT"]);
    added.use.nearest = sampler["magFilter"].size(0) == nearest;
  }
  document_.spend(reference, sizeof added + added.image.size());
  mesh.textures.push_back(std::move(added));
}

void MaterialReader::read(const Json& primitive, source::Mesh& mesh) {
  const Json reference = primitive["material"];
  if (!reference) return;
  const Json& material = reference.among(list("materials"));
  mesh.material = document_.name_of(material, "material", reference.size());
  document_.spend(material, mesh.material.size());
  const Json pbr = material["pbrMetallicRoughness"];
  const Json glossy = material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  std::array<double, 4> rgba{1, 1, 1, 1};
  glossy["diffuseFactor"].numbers(rgba);
  pbr["baseColorFactor"].numbers(rgba);
  mesh.color = {static_cast<float>(rgba[0]), static_cast<float>(rgba[1]),
                static_cast<float>(rgba[2]), static_cast<float>(rgba[3])};
  const bool is_dequantized =
      !mesh.uvs.empty() && is_quantized(accessors_[primitive["attributes"]["TEXCOORD_0"]]);
  if (is_dequantized) dequantize_uvs(material, mesh);

  // Faults in these matter only to one who asks for images.
  const auto leniently = [&](const std::function<void()>& read_part) {
    if (document_.context().images)
      return void(
          document_.tolerate(subject("material", mesh.material), "that is left out", read_part));
    try {
      read_part();
    } catch (const Refusal&) {
      return;
    }
  };
  leniently([&] { mesh.shading = read_shading(material); });
  const std::pair<Json, TextureSlot> slots[] = {
      {pbr["baseColorTexture"] ? pbr["baseColorTexture"] : glossy["diffuseTexture"],
       TextureSlot::base_color},
      {material["normalTexture"], TextureSlot::normal},
      {pbr["metallicRoughnessTexture"], TextureSlot::metallic_roughness},
      {material["occlusionTexture"], TextureSlot::occlusion},
      {material["emissiveTexture"], TextureSlot::emissive}};
  for (const auto& slot : slots) leniently([&] { add_texture(slot.first, slot.second, mesh); });
  for (source::Texture& texture : mesh.textures) {
    if (!is_dequantized) continue;
    texture.use.offset = {};
    texture.use.scale = {1, 1};
    texture.use.rotation = 0;
  }
}

}  // namespace animkiln::importers::gltf
