#include <animkiln/bundle.h>
#include <animkiln/limits.h>
#include <animkiln/model.h>

#include <algorithm>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/pose/joint_values.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/springs/spring_rig.h"
#include "schemas/model_generated.h"

namespace animkiln {
namespace {

using detail::array;
using detail::count;
using detail::item;

const schema::Model& table(const Model& model) { return detail::root<schema::Model>(model); }

bool is_depth_first(std::span<const std::int16_t> parents, std::span<const std::uint16_t> depths,
                    std::span<const std::uint16_t> ends) {
  if (depths.size() != parents.size() || ends.size() != parents.size()) return false;
  const int joints = static_cast<int>(parents.size());
  // Each joint, and then the end of the list, closes the subtrees between itself and its parent.
  for (int joint = 0; joint <= joints; ++joint) {
    const int parent = joint < joints ? parents[joint] : -1;
    for (int open = joint - 1; open != parent; open = parents[open]) {
      if (open < 0 || ends[open] != joint) return false;
    }
    if (joint < joints && depths[joint] != (parent < 0 ? 0 : depths[parent] + 1)) return false;
  }
  return true;
}

bool is_level_order(std::span<const std::uint16_t> order, std::span<const std::uint16_t> depths) {
  int last = -1;
  for (const std::uint16_t joint : order) {
    if (joint >= depths.size() || (depths[joint] << 16 | joint) <= last) return false;
    last = depths[joint] << 16 | joint;
  }
  return order.empty() || order.size() == depths.size();
}

bool is_valid(const JointLod& lod, std::size_t joints) {
  return lod.animated.size() == joints &&
         std::all_of(lod.animated.begin(), lod.animated.end(), [](auto flag) { return flag <= 1; });
}

bool is_valid(const Skin& skin, std::size_t joints) {
  return skin.joints.size() == skin.inverse_binds.size() &&
         std::all_of(skin.joints.begin(), skin.joints.end(), [&](auto j) { return j < joints; }) &&
         std::all_of(skin.inverse_binds.begin(), skin.inverse_binds.end(),
                     [](const Matrix& matrix) { return is_finite(matrix); });
}

bool is_valid(const schema::Mask& mask, std::size_t joints, std::size_t all) {
  const auto are_weights = [](std::span<const float> weights, std::size_t size) {
    return weights.size() == size &&
           std::ranges::all_of(weights, [](float w) { return w >= 0 && w <= 1; });
  };
  return are_weights(array<float>(mask.weights()), joints) &&
         (count(mask.all_weights()) == 0 || are_weights(array<float>(mask.all_weights()), all));
}

Result<> check_size(const Asset& asset, const schema::Model& model) {
  detail::SizeBudget budget;
  for (const auto* names : {model.joint_names(), model.morph_names()}) {
    budget.add_each(names, [&](const flatbuffers::String& name) { budget.add(&name); });
  }
  budget.add_each(model.skins(), [&](const schema::Skin& skin) {
    budget.add(skin.name(), skin.joints(), skin.inverse_binds());
  });
  budget.add_each(model.masks(), [&](const schema::Mask& mask) {
    budget.add(mask.name(), mask.weights(), mask.all_weights());
  });
  budget.add_each(model.lods(),
                  [&](const schema::JointLod& lod) { budget.add(lod.name(), lod.animated()); });
  return budget.check(asset);
}

}  // namespace

Result<Model> Model::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Model>(asset, asset_kind);
  if (!root) return root.error();
  const schema::Model& stored = **root;
  if (const Result<> held = check_size(asset, stored); !held) return held.error();

  Model model(asset);
  model.parents_ = array<std::int16_t>(stored.parents());
  model.subtree_ends_ = array<std::uint16_t>(stored.subtree_ends());
  model.depths_ = array<std::uint16_t>(stored.depths());
  model.level_order_ = array<std::uint16_t>(stored.level_order());
  model.rest_values_ = array<float>(stored.rest());
  model.morph_count_ = count(stored.morph_names());
  model.skeleton_hash_ = stored.skeleton_hash();

  const std::size_t joints = model.joint_count();
  if (joints > max_joints || model.morph_count_ > max_morphs) {
    return asset.error("has more than 4,096 joints or 16,384 morph weights");
  }
  if (count(stored.joint_names()) != joints ||
      array<std::uint64_t>(stored.joint_hashes()).size() != joints ||
      !is_depth_first(model.parents_, model.depths_, model.subtree_ends_) ||
      !is_level_order(model.level_order_, model.depths_)) {
    return asset.error("has a damaged hierarchy");
  }
  if (model.rest_values_.size() != detail::ChannelLayout{joints, model.morph_count_}.size() ||
      !std::all_of(model.rest_values_.begin(), model.rest_values_.end(),
                   [](float value) { return std::isfinite(value); })) {
    return asset.error("has a damaged rest pose");
  }
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const Transform rest = model.rest(joint);
    if (!approximately(dot(rest.rotation, rest.rotation), 1, 1e-3F)) {
      return asset.error("has a damaged rest pose");
    }
    model.max_depth_ = std::max<std::size_t>(model.max_depth_, model.depths_[joint]);
  }
  for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
    if (!is_valid(model.skin(skin), joints)) return asset.error("has a damaged skin");
  }
  for (std::size_t mask = 0; mask < model.mask_count(); ++mask) {
    const std::size_t all =
        joints + model.morph_count_ + array<std::uint64_t>(stored.masked_curves()).size();
    if (!is_valid(*item(stored.masks(), mask), joints, all))
      return asset.error("has a damaged mask");
  }
  for (std::size_t lod = 0; lod < model.lod_count(); ++lod) {
    if (!is_valid(model.lod(lod), joints)) return asset.error("has a damaged LOD");
  }
  if (stored.springs() != nullptr && !detail::SpringRig(model).is_valid(model))
    return asset.error("has damaged springs");
  return model;
}

std::string_view Model::joint_name(std::size_t joint) const {
  return detail::to_view(item(table(*this).joint_names(), joint));
}

std::optional<std::size_t> Model::find_joint(Name name) const {
  const auto hashes = array<std::uint64_t>(table(*this).joint_hashes());
  const auto found = std::find(hashes.begin(), hashes.end(), name.hash);
  if (found == hashes.end()) return std::nullopt;
  return found - hashes.begin();
}

Transform Model::rest(std::size_t joint) const {
  return joint < joint_count() ? detail::read_joint(rest_values_, joint) : Transform{};
}

std::string_view Model::morph_name(std::size_t morph) const {
  return detail::to_view(item(table(*this).morph_names(), morph));
}

std::size_t Model::skin_count() const { return count(table(*this).skins()); }

Skin Model::skin(std::size_t index) const {
  const schema::Skin* skin = item(table(*this).skins(), index);
  if (skin == nullptr) return {};
  return {detail::to_view(skin->name()), array<std::uint16_t>(skin->joints()),
          array<Matrix>(skin->inverse_binds())};
}

std::size_t Model::mask_count() const { return count(table(*this).masks()); }

Mask Model::mask(std::size_t index) const {
  const schema::Mask* mask = item(table(*this).masks(), index);
  if (mask == nullptr) return {};
  const std::span<const float> all = array<float>(mask->all_weights());
  return {detail::to_view(mask->name()), array<float>(mask->weights()),
          all.empty() ? all : all.subspan(joint_count(), morph_count_)};
}

std::span<const float> detail::PoseAccess::mask_weights(const Model& model, std::size_t index) {
  const std::span<const float> all = array<float>(item(table(model).masks(), index)->all_weights());
  return all.empty() ? model.mask(index).weights : all;
}

std::size_t detail::PoseAccess::curve_in_masks(const Model& model, Name curve) {
  const auto curves = array<std::uint64_t>(table(model).masked_curves());
  return model.joint_count() + model.morph_count() +
         (std::ranges::find(curves, curve.hash) - curves.begin());
}

std::optional<std::size_t> Model::find_morph(Name name) const {
  for (std::size_t morph = 0; morph < morph_count_; ++morph) {
    if (Name(morph_name(morph)) == name) return morph;
  }
  return std::nullopt;
}

std::optional<std::size_t> Model::find_mask(Name name) const {
  for (std::size_t index = 0; index < mask_count(); ++index) {
    if (Name(mask(index).name) == name) return index;
  }
  return std::nullopt;
}

std::size_t Model::lod_count() const { return count(table(*this).lods()); }

JointLod Model::lod(std::size_t index) const {
  const schema::JointLod* lod = item(table(*this).lods(), index);
  if (lod == nullptr) return {};
  return {detail::to_view(lod->name()), array<std::uint8_t>(lod->animated())};
}

std::optional<std::size_t> Model::find_lod(Name name) const {
  for (std::size_t index = 0; index < lod_count(); ++index) {
    if (Name(lod(index).name) == name) return index;
  }
  return std::nullopt;
}

Result<Clip> Model::clip(std::string_view name) const {
  const Bundle home = bundle();
  if (table(*this).shares_rig() && !home.entry(Clip::asset_kind, name, this)) {
    for (const Asset& other : home.assets(asset_kind)) {
      const std::optional<Asset> entry = home.entry(Clip::asset_kind, name, &other);
      if (!entry) continue;
      if (Result<Clip> clip = Clip::from(*entry); clip && clip->fits(*this)) return clip;
    }
  }
  return home.find<Clip>(name, this);
}

}  // namespace animkiln
