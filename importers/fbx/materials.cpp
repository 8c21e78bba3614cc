#include "importers/fbx/materials.h"

#include <algorithm>

#include "importers/gltf/uri.h"
#include "importers/io/input_files.h"
#include "importers/text/encoding.h"

namespace animkiln::importers::fbx {
namespace {

/// By the end of a property's name, since Maya and 3ds Max put their own in front of it.
constexpr std::pair<std::string_view, TextureSlot> texture_slots[] = {
    {"DiffuseColor", TextureSlot::base_color},   {"baseColor", TextureSlot::base_color},
    {"base_color_map", TextureSlot::base_color}, {"TEX_color_map", TextureSlot::base_color},
    {"NormalMap", TextureSlot::normal},          {"normalCamera", TextureSlot::normal},
    {"TEX_normal_map", TextureSlot::normal},     {"Bump", TextureSlot::normal},
    {"EmissiveColor", TextureSlot::emissive},    {"AmbientColor", TextureSlot::occlusion},
    {"SpecularColor", TextureSlot::specular},    {"SpecularFactor", TextureSlot::specular},
    {"TransparentColor", TextureSlot::opacity},  {"TransparencyFactor", TextureSlot::opacity}};

/// Of a texture or a video.
std::string image_path(const Object& object) {
  for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view path = (*object.record)[key].string(); !path.empty())
      return decode_name(path);
  }
  return {};
}

/// A layered texture counts as its first layer.
const Object* file_texture(const Object& source) {
  if (source.kind == "Texture") return &source;
  const std::vector<const Object*> layers = source.parts("Texture");
  return source.kind == "LayeredTexture" && !layers.empty() ? layers.front() : nullptr;
}

/// FBX counts V from the bottom.
MeshTexture placement_of(const Properties& texture, TextureSlot slot) {
  const auto wrap = [&](const char* name) {
    return texture.integer(name, 0) == 1 ? TextureWrap::clamp : TextureWrap::repeat;
  };
  MeshTexture use{.slot = slot, .wrap_u = wrap("WrapModeU"), .wrap_v = wrap("WrapModeV")};
  const Vec3 scale = source::to_runtime(texture.vector("Scaling", glm::dvec3(1)));
  const Vec3 offset = source::to_runtime(texture.vector("Translation", glm::dvec3(0)));
  if (!is_finite(scale + offset) || !is_finite(scale - offset)) return use;
  use.scale = {scale.x, scale.y};
  use.offset = {offset.x, 1 - scale.y - offset.y};
  return use;
}

}  // namespace

MaterialReader::MaterialReader(const ReadContext& context, Scene& scene, source::Model& model)
    : context_(context), scene_(scene), model_(model) {
  for (const Object& video : scene.objects()) {
    if (!context.images || video.kind != "Video") continue;
    const Record& content = (*video.record)["Content"];
    const auto has_bytes = [](const Value& value) { return !value.bytes.empty(); };
    if (std::ranges::any_of(content.values, has_bytes))
      embedded_.emplace(image_path(video), &content);
  }
}

// The path is that of the artist's machine, so the file is also sought where exporters put it.
std::string MaterialReader::read_image(const std::string& path) const {
  if (const auto found = embedded_.find(path); found != embedded_.end()) {
    std::string bytes;
    for (const Value& part : found->second->values) {
      bytes += scene_.document.binary()
                   ? std::string(part.bytes)
                   : gltf::decode_data_uri("data:;base64," + std::string(part.bytes)).value_or("");
    }
    return bytes;
  }
  const std::string name = file_name_of(path);
  for (const std::string& place :
       {name, path_stem(context_.file) + ".fbm/" + name, "textures/" + name, "Textures/" + name}) {
    if (!context_.exists_beside(path) && context_.exists_beside(place))
      return context_.read_beside(place);
  }
  return context_.read_beside(context_.exists_beside(path) ? path : name);
}

std::string MaterialReader::add_image(const Object& texture) {
  const std::vector<const Object*> videos = texture.parts("Video");
  std::string path = videos.empty() ? "" : image_path(*videos.front());
  if (path.empty()) path = image_path(texture);
  // Blender writes "." for a texture without a file.
  if (file_name_of(path).find_first_not_of('.') == std::string::npos) return {};
  const auto [name, is_new] = names_.name(path, file_name_of(path));
  if (!is_new || !context_.images) return name;
  if (auto loaded =
          load_image(name, [&] { return read_image(path); }, {context_.file}, context_.diagnostics))
    model_.images[name] = *std::move(loaded);
  return name;
}

void MaterialReader::read(const Object& material, source::Mesh& mesh) {
  const Properties& properties = material.properties;
  const Vec3 color = source::to_runtime(properties.vector("DiffuseColor", glm::dvec3(1)) *
                                        properties.number("DiffuseFactor", 1));
  mesh.material = decode_name(material.name);
  mesh.color = {color.x, color.y, color.z, static_cast<float>(properties.number("Opacity", 1))};
  mesh.shading.roughness = 0.7F;
  if (mesh.color.a < 1) mesh.shading.alpha_mode = AlphaMode::blend;

  for (const auto& [property, slot] : texture_slots) {
    for (const Link& link : material.sources) {
      const auto is_slot = [slot = slot](const source::Texture& other) {
        return other.use.slot == slot;
      };
      const Object* texture =
          link.property.ends_with(property) ? file_texture(*link.object) : nullptr;
      if (texture == nullptr || std::ranges::any_of(mesh.textures, is_slot)) continue;
      source::Texture added{add_image(*texture), placement_of(texture->properties, slot)};
      if (added.image.empty()) continue;
      scene_.document.spend(1, sizeof added + added.image.size());
      mesh.textures.push_back(std::move(added));
      // A texture takes the place of the value that it is connected to.
      if (slot == TextureSlot::base_color) mesh.color = {1, 1, 1, mesh.color.a};
      if (slot == TextureSlot::emissive) mesh.shading.emissive = {1, 1, 1};
      if (slot == TextureSlot::opacity) mesh.shading.alpha_mode = AlphaMode::mask;
    }
  }
}

}  // namespace animkiln::importers::fbx
