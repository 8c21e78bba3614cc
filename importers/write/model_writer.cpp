#include "importers/write/model_writer.h"

#include <animkiln/model.h>

#include <algorithm>
#include <set>

#include "importers/process/anatomy.h"
#include "importers/write/spring_writer.h"
#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/hash.h"
#include "runtime/src/pose/joint_values.h"
#include "schemas/model_generated.h"

namespace animkiln::importers {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

std::vector<float> rest_values(const source::Model& model) {
  const detail::ChannelLayout layout{model.joints.size(), model.morphs.size()};
  std::vector<float> values(layout.size());
  // The last group is filled up with identities, so that SIMD code meets no zero quaternion.
  for (std::size_t joint = 0; detail::channel_of(joint) < layout.first_morph(); ++joint) {
    const bool real = joint < model.joints.size();
    detail::write_joint(values, joint, real ? to_runtime(model.joints[joint].rest) : Transform{});
  }
  for (std::size_t morph = 0; morph < model.morphs.size(); ++morph) {
    values[layout.first_morph() + morph] = static_cast<float>(model.morphs[morph].rest);
  }
  return values;
}

struct Hierarchy {
  std::vector<std::int16_t> parents;
  std::vector<std::uint16_t> depths;
  std::vector<std::uint16_t> subtree_ends;
  std::vector<std::uint16_t> level_order;
  std::vector<std::uint64_t> hashes;

  explicit Hierarchy(const std::vector<source::Joint>& joints) {
    for (const source::Joint& joint : joints) {
      parents.push_back(static_cast<std::int16_t>(joint.parent));
      depths.push_back(static_cast<std::uint16_t>(joint.parent < 0 ? 0 : depths[joint.parent] + 1));
      subtree_ends.push_back(static_cast<std::uint16_t>(parents.size()));
      level_order.push_back(static_cast<std::uint16_t>(hashes.size()));
      hashes.push_back(Name(joint.name).hash);
    }
    std::ranges::stable_sort(level_order, {}, [&](std::size_t joint) { return depths[joint]; });
    for (std::size_t joint = joints.size(); joint-- > 0;) {
      if (parents[joint] < 0) continue;
      subtree_ends[parents[joint]] = std::max(subtree_ends[parents[joint]], subtree_ends[joint]);
    }
  }
};

/// Writes each item with `write`, and then the array of them.
template <class Item, class Write>
auto write_each(FlatBufferBuilder& builder, const std::vector<Item>& items, Write write) {
  std::vector<decltype(write(items.front()))> offsets;
  offsets.reserve(items.size());
  for (const Item& item : items) offsets.push_back(write(item));
  return builder.CreateVector(offsets);
}

Offset<schema::Skin> write_skin(FlatBufferBuilder& builder, const source::Skin& skin) {
  const std::vector<std::uint16_t> joints(skin.joints.begin(), skin.joints.end());
  std::vector<Matrix> matrices;
  matrices.reserve(skin.inverse_binds.size());
  for (const glm::dmat4& matrix : skin.inverse_binds)
    matrices.push_back(source::to_runtime(matrix));
  const auto name = builder.CreateString(skin.name);
  const auto joint_array = builder.CreateVector(joints);
  return schema::CreateSkin(builder, name, joint_array,
                            detail::write_structs<schema::Matrix>(builder, matrices));
}

Offset<flatbuffers::Vector<std::int16_t>> write_roles(FlatBufferBuilder& builder,
                                                      const source::Model& model) {
  const std::optional<source::Humanoid> roles = roles_of(model);
  if (!roles) return {};
  std::vector<std::int16_t> joints(source::Role::count);
  for (int number = 0; number < source::Role::count; ++number) {
    joints[number] = static_cast<std::int16_t>((*roles)[source::Role(number)]);
  }
  return builder.CreateVector(joints);
}

/// The curves that any mask covers.
std::set<std::string> masked_curves(const source::Model& model) {
  std::set<std::string> names;
  for (const source::Clip& clip : model.clips) {
    for (const source::Curve& curve : clip.curves) {
      const auto covers = [&](auto& mask) { return mask.patterns_matched.contains(curve.name); };
      if (std::ranges::any_of(model.masks, covers)) names.insert(curve.name);
    }
  }
  return names;
}

Offset<schema::Mask> write_mask(FlatBufferBuilder& builder, const source::Model& model,
                                const source::Mask& mask, const std::set<std::string>& curves) {
  std::vector<float> all = mask.weights;
  const auto add = [&](const std::string& name) {
    const auto matched = mask.patterns_matched.find(name);
    all.push_back(matched != mask.patterns_matched.end() ? matched->second : 0);
  };
  for (const source::Morph& morph : model.morphs) add(morph.name);
  for (const std::string& curve : curves) add(curve);
  return schema::CreateMaskDirect(builder, mask.name.c_str(), &mask.weights,
                                  mask.patterns_matched.empty() ? nullptr : &all);
}

}  // namespace

std::uint64_t skeleton_hash(const source::Model& model) {
  std::vector<std::uint64_t> words;
  for (const source::Joint& joint : model.joints) {
    words.insert(words.end(), {Name(joint.name).hash, static_cast<std::uint64_t>(joint.parent)});
  }
  for (const source::Morph& morph : model.morphs) words.push_back(Name(morph.name).hash);
  const std::vector<float> rest = rest_values(model);
  return detail::hash_bytes(std::as_bytes(std::span(words)),
                            detail::hash_bytes(std::as_bytes(std::span(rest))));
}

EncodedAsset encode_model(const source::Model& model) {
  FlatBufferBuilder builder;
  const auto write_name = [&](const auto& item) { return builder.CreateString(item.name); };
  const Hierarchy hierarchy(model.joints);
  const std::set<std::string> curves = masked_curves(model);
  const bool has_patterns = std::ranges::any_of(
      model.masks, [](const source::Mask& mask) { return !mask.patterns_matched.empty(); });

  // One statement each: the order of a call's arguments differs between compilers.
  const auto skins =
      write_each(builder, model.skins, [&](const auto& skin) { return write_skin(builder, skin); });
  const auto masks = write_each(builder, model.masks, [&](const source::Mask& mask) {
    return write_mask(builder, model, mask, curves);
  });
  std::vector<std::uint64_t> curve_hashes;
  curve_hashes.reserve(curves.size());
  for (const std::string& curve : curves) curve_hashes.push_back(Name(curve).hash);
  const auto curve_array = curves.empty() ? 0 : builder.CreateVector(curve_hashes);
  const auto joint_names = write_each(builder, model.joints, write_name);
  const auto morph_names = write_each(builder, model.morphs, write_name);
  const auto hashes = builder.CreateVector(hierarchy.hashes);
  const auto parents = builder.CreateVector(hierarchy.parents);
  const auto depths = builder.CreateVector(hierarchy.depths);
  const auto subtree_ends = builder.CreateVector(hierarchy.subtree_ends);
  const auto level_order = builder.CreateVector(hierarchy.level_order);
  // A negative zero would let a sign in the pose depend on which joints a kernel skips.
  std::vector<float> values = rest_values(model);
  for (float& value : values) value += 0.0F;
  const auto rest = builder.CreateVector(values);
  const auto roles = write_roles(builder, model);
  const auto write_lod = [&](const source::JointLod& lod) {
    return schema::CreateJointLodDirect(builder, lod.name.c_str(), &lod.animated);
  };
  const auto lods = model.lods.empty() ? 0 : write_each(builder, model.lods, write_lod);
  const auto springs = write_springs(builder, model);
  return detail::finish_asset(
      builder,
      schema::CreateModel(builder, skeleton_hash(model), joint_names, hashes, parents, depths,
                          subtree_ends, morph_names, rest, skins, masks, roles, model.shares_rig,
                          lods, level_order, curve_array, springs),
      Model::asset_kind, has_patterns ? 2 : 1);
}

}  // namespace animkiln::importers
