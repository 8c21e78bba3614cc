#include "glb.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace hero {
namespace {

using Json = nlohmann::json;
using Bytes = std::array<std::uint8_t, 4>;

constexpr float frame_rate = 30;

// The numbers that glTF takes from OpenGL.
constexpr int unsigned_byte = 5121, unsigned_short = 5123, real = 5126;
constexpr int vertex_buffer = 34962, index_buffer = 34963;

Json to_json(Vec3 v) { return {v.x, v.y, v.z}; }

/// By columns.
std::array<float, 16> inverse_bind(const JointInfo& joint) {
  const Quat back = inverse(joint.rotation);
  const Vec3 x = rotate(back, {1, 0, 0}), y = rotate(back, {0, 1, 0}), z = rotate(back, {0, 0, 1});
  const Vec3 at = rotate(back, joint.position);
  return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, -at.x, -at.y, -at.z, 1};
}

/// Weights as 255ths, which add up exactly.
Bytes quantize(const std::array<float, 4>& weights) {
  Bytes bytes{};
  float sum = 0;
  long given = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    sum += weights[i];
    bytes[i] = static_cast<std::uint8_t>(std::lround(sum * 255) - given);
    given += bytes[i];
  }
  return bytes;
}

std::vector<Pose> sample(const Motion& motion, const std::vector<float>& times) {
  std::vector<Pose> poses;
  for (const float time : times) {
    try {
      poses.push_back(solve(motion.posture(time)));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(motion.name + " at " + std::to_string(time) + " s: " + error.what());
    }
  }
  return poses;
}

class Document {
 public:
  void add_skeleton(const Rig& rig) {
    std::vector<std::array<float, 16>> inverse_binds;
    Json skin{{"name", rig.name}, {"skeleton", root}};
    for (const JointInfo& info : rig.joints) {
      const JointInfo above = info.parent < 0 ? JointInfo{} : rig.joints[info.parent];
      const Quat to_parent = inverse(above.rotation), turn = to_parent * info.rotation;
      Json node{{"name", info.name},
                {"translation", to_json(rotate(to_parent, info.position - above.position))}};
      if (turn != Quat{}) node["rotation"] = {turn.x, turn.y, turn.z, turn.w};
      const std::size_t joint = append("nodes", node);
      if (info.parent >= 0) json_["nodes"][info.parent]["children"].push_back(joint);
      skin["joints"].push_back(joint);
      inverse_binds.push_back(inverse_bind(info));
    }
    skin["inverseBindMatrices"] = accessor(inverse_binds, "MAT4");
    append("skins", skin);
  }

  void add_body(const Body& body) {
    if (body.surfaces.empty()) {
      json_["scene"] = append("scenes", {{"nodes", Json::array({root})}});
      json_.erase("skins");
      return;
    }
    Json parts;
    for (const Surface& surface : body.surfaces) parts.push_back(primitive(surface));
    const std::size_t mesh = append("meshes", {{"name", "body"}, {"primitives", parts}});
    Json nodes{root, append("nodes", {{"name", "body"}, {"mesh", mesh}, {"skin", 0}})};
    if (!body.blink.empty())
      nodes.push_back(eyes_node_ = add_feature(body.eyes, "blink", body.blink));
    if (!body.open.empty())
      nodes.push_back(mouth_node_ = add_feature(body.mouth, "open", body.open));
    json_["scene"] = append("scenes", {{"nodes", nodes}});
  }

  /// A part of the face, with one morph target. Gives its node.
  std::size_t add_feature(const Surface& surface, const char* target,
                          const std::vector<Vec3>& offsets) {
    Json part = primitive(surface);
    part["targets"][0]["POSITION"] = points(offsets);
    const std::size_t mesh =
        append("meshes", {{"name", surface.material},
                          {"primitives", Json::array({part})},
                          {"extras", {{"targetNames", Json::array({target})}}}});
    return append("nodes", {{"name", surface.material}, {"mesh", mesh}, {"skin", 0}});
  }

  void add_motion(const Motion& motion) {
    std::vector<float> times(std::lround(motion.duration * frame_rate) + 1);
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<float>(i) / frame_rate;
    const std::vector<Pose> poses = sample(motion, times);
    const std::size_t input = accessor(times, "SCALAR");
    json_["accessors"][input].update({{"min", {0}}, {"max", {times.back()}}});

    Json animation{{"name", motion.name}};
    const auto channel = [&](std::size_t node, const char* path, const char* type, auto rest,
                             auto read) {
      std::vector<decltype(rest)> values(poses.size());
      std::transform(poses.begin(), poses.end(), values.begin(), read);
      if (values == decltype(values)(values.size(), rest)) return;
      animation["channels"].push_back({{"sampler", animation["samplers"].size()},
                                       {"target", {{"node", node}, {"path", path}}}});
      animation["samplers"].push_back({{"input", input}, {"output", accessor(values, type)}});
    };
    for (int joint = 0; joint < joint_count; ++joint) {
      channel(joint, "translation", "VEC3", rest_offset(joint),
              [joint](const Pose& pose) { return pose.local[joint].position; });
      channel(joint, "rotation", "VEC4", Quat{},
              [joint](const Pose& pose) { return normalize(pose.local[joint].rotation); });
    }
    channel(eyes_node_, "weights", "SCALAR", 0.0F, [](const Pose& pose) { return pose.blink; });
    channel(mouth_node_, "weights", "SCALAR", 0.0F, [](const Pose& pose) { return pose.mouth; });
    append("animations", animation);
  }

  std::string finish() {
    append("buffers", {{"byteLength", binary_.size()}});
    std::string text = json_.dump();
    text.append(-text.size() % 4, ' ');
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(binary_.size()) + "BIN" + '\0' + binary_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

 private:
  static std::string word(std::size_t value) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
    return bytes;
  }

  std::size_t append(const char* list, const Json& item) {
    json_[list].push_back(item);
    return json_[list].size() - 1;
  }

  template <class T>
  std::size_t accessor(const std::vector<T>& values, const char* type, int component = real,
                       int target = 0) {
    const std::size_t size = values.size() * sizeof(T);
    Json view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}};
    if (target != 0) view["target"] = target;
    binary_.append(reinterpret_cast<const char*>(values.data()), size);
    binary_.append(-size % 4, '\0');
    return append("accessors", {{"bufferView", append("bufferViews", view)},
                                {"componentType", component},
                                {"count", values.size()},
                                {"type", type}});
  }

  std::size_t points(const std::vector<Vec3>& values) {
    Vec3 low = values.front(), high = low;
    for (const Vec3 v : values) {
      low = {std::min(low.x, v.x), std::min(low.y, v.y), std::min(low.z, v.z)};
      high = {std::max(high.x, v.x), std::max(high.y, v.y), std::max(high.z, v.z)};
    }
    const std::size_t index = accessor(values, "VEC3", real, vertex_buffer);
    json_["accessors"][index].update({{"min", to_json(low)}, {"max", to_json(high)}});
    return index;
  }

  Json primitive(const Surface& surface) {
    std::vector<Bytes> bones, weights;
    for (const Influences& influences : surface.influences) {
      weights.push_back(quantize(influences.weights));
      Bytes& used = bones.emplace_back();
      for (std::size_t i = 0; i < 4; ++i)
        used[i] = weights.back()[i] > 0 ? influences.joints[i] : JointIndex{root};
    }
    const Color color = surface.color;
    const Json look{{"baseColorFactor", {color.r, color.g, color.b, color.a}},
                    {"metallicFactor", surface.metallic},
                    {"roughnessFactor", 0.8 - 0.4 * surface.metallic}};
    const Json attributes{{"POSITION", points(surface.positions)},
                          {"NORMAL", accessor(surface.normals, "VEC3", real, vertex_buffer)},
                          {"JOINTS_0", accessor(bones, "VEC4", unsigned_byte, vertex_buffer)},
                          {"WEIGHTS_0", accessor(weights, "VEC4", unsigned_byte, vertex_buffer)}};
    json_["accessors"].back()["normalized"] = true;
    return {{"attributes", attributes},
            {"indices", accessor(surface.indices, "SCALAR", unsigned_short, index_buffer)},
            {"material",
             append("materials", {{"name", surface.material}, {"pbrMetallicRoughness", look}})}};
  }

  Json json_{{"asset", {{"version", "2.0"}, {"generator", "animkiln make_hero"}}}};
  std::string binary_;
  std::size_t eyes_node_ = 0;
  std::size_t mouth_node_ = 0;
};

}  // namespace

std::string to_glb(const Rig& rig, const Body& body, const std::vector<Motion>& motions) {
  Document document;
  document.add_skeleton(rig);
  document.add_body(body);
  for (const Motion& motion : motions) document.add_motion(motion);
  return document.finish();
}

}  // namespace hero
