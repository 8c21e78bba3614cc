#include <meshoptimizer.h>

#include <cstdint>

#include "tests/fuzz/targets.h"
#include "tests/importers/gltf/fixture.h"

namespace animkiln::fuzz {
namespace {

using test::bytes_of;

/// Accessors 0 to 7.
void add_mesh(test::GltfFixture& file) {
  file.floats("VEC3", {0, 0, 0, 0.2F, 0, 0, 0, 1, 0, 0.2F, 1, 0});
  file.integers("VEC4", 5121,
                bytes_of<std::uint8_t>({1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}));
  file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0});
  file.integers("VEC2", 5121, bytes_of<std::uint8_t>({0, 0, 255, 0, 0, 255, 255, 255}), true);
  file.integers("SCALAR", 5123, bytes_of<std::uint16_t>({0, 1, 2, 3}));
  const std::string places = file.view(bytes_of<std::uint8_t>({2}));
  file.accessor(
      "'type':'VEC3','componentType':5126,'count':4,'sparse':{'count':1,'indices':{'componentType':"
      "5121,'bufferView':" +
      places + "},'values':{'bufferView':" + file.view(bytes_of<float>({0, 0, 0.1F})) + "}}");
  file.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,
                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1});

  const std::int8_t normals[] = {0, 0, 127, 0, 0, 0, 127, 0, 0, 0, 127, 0, 9, 0, 127, 0};
  std::string packed(meshopt_encodeVertexBufferBound(4, 4), '\0');
  packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()),
                                           packed.size(), normals, 4, 4));
  file.accessor(
      "'type':'VEC3','componentType':5120,'normalized':true,'count':4,'bufferView':" +
      file.meshopt_view(packed,
                        "'mode':'ATTRIBUTES','filter':'OCTAHEDRAL','count':4,'byteStride':4", 4));
}

void add_clips(test::GltfFixture& file) {
  file.keys(0, "translation", {0, 0.5F}, {0, 0, 0, 0.1F, 0, 1});
  file.keys(1, "rotation", {0, 0.2F, 0.5F}, {0, 0, 0, 1, 0.3F, 0, 0, 0.95F, 0, 0, 0, -1});
  file.keys(4, "weights", {0, 0.5F}, {0, 0, 1, 1, 1, 0}, "CUBICSPLINE");
  file.end_clip("walk");
  file.keys(2, "scale", {0, 0.1F, 0.3F}, {1, 1, 1, 1, 1.2F, 1, 1, 1, 1}, "STEP");
  file.end_clip("idle");
  const std::string input = file.floats("SCALAR", {0});
  file.channel(1, "rotation", input,
               file.integers("VEC4", 5122, bytes_of<std::int16_t>({0, 0, 9000, 31000}), true));
  file.end_clip("lean");
}

}  // namespace

std::string rig_model(bool binary) {
  test::GltfFixture file;
  add_mesh(file);
  add_clips(file);
  const std::string members =
      "'extensionsRequired':['KHR_mesh_quantization'],'nodes':[{'name':'root','children':[1]},"
      "{'name':'hip','translation':[0,1,0],'children':[2]},"
      "{'name':'knee','translation':[0,-0.5,0.1],'rotation':[0,0,0,1],'scale':[1,1,1],'children':["
      "3]},"
      "{'name':'foot','matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,-0.5,-0.1,1]},"
      "{'name':'leg','mesh':0,'skin':0,'weights':[0.5]}],'skins':[{'joints':[1,3],'"
      "inverseBindMatrices':6}],"
      "'meshes':[{'extras':{'targetNames':['bulge']},'primitives':[{'mode':5,'indices':4,'material'"
      ":0,"
      "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'TEXCOORD_0':3,'NORMAL':7},'targets':["
      "{'POSITION':5}]}]}],"
      "'materials':[{'name':'skin','pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0.5,1],"
      "'baseColorTexture':{'extensions':{'KHR_texture_transform':{'scale':[2,2]}}}}}]";
  return binary ? file.glb(members) : file.gltf(members);
}

}  // namespace animkiln::fuzz
