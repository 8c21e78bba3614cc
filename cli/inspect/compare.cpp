#include "cli/inspect/compare.h"

#include <algorithm>
#include <map>

#include "cli/shell/failure.h"

namespace animkiln::cli {
namespace {

std::optional<Asset> only_model(const Bundle& bundle) {
  const std::vector<Asset> models = bundle.assets(Model::asset_kind);
  return models.size() == 1 ? std::optional(models[0]) : std::nullopt;
}

/// Finds the assets of one bundle in another.
class AssetPairing {
 public:
  AssetPairing(const Bundle& from, const Bundle& to)
      : to_(to), only_model_(only_model(from) ? only_model(to) : std::nullopt) {}

  std::optional<Asset> match(const Asset& asset) const {
    if (asset.kind() == Model::asset_kind && only_model_) return only_model_;
    if (!asset.owner()) return to_.entry(asset.kind(), asset.name());
    const std::optional<Asset> owner = match(*asset.owner());
    return owner ? to_.entry(asset.kind(), asset.name(), &*owner) : std::nullopt;
  }

 private:
  const Bundle& to_;
  std::optional<Asset> only_model_;
};

Description describe_with_name(const Asset& asset) {
  Description description = describe(asset);
  description.word("name", asset.name());
  description.facts.insert(description.facts.end(), description.details.begin(),
                           description.details.end());
  return description;
}

std::vector<FactChange> changed_facts(const Description& before, const Description& after) {
  std::vector<FactChange> changes;
  for (const Fact& fact : before.facts) {
    const Fact* now = after.find(fact.key);
    if (now != nullptr && now->json == fact.json) continue;
    changes.push_back({fact, now != nullptr ? *now : Fact{fact.key, "null"}});
  }
  for (const Fact& fact : after.facts) {
    if (before.find(fact.key) == nullptr) changes.push_back({{fact.key, "null"}, fact});
  }
  return changes;
}

std::vector<std::string> joints_missing_from(const Model& other, const Model& model) {
  std::vector<std::string> names;
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    if (!other.find_joint(model.joint_name(joint))) names.emplace_back(model.joint_name(joint));
  }
  return names;
}

/// By the model's index in its bundle. Working them out reads all of its meshes.
using UnseenJoints = std::map<std::size_t, std::vector<bool>>;

AssetChange change_between(const Asset& before, const Asset& after, UnseenJoints& unseen) {
  AssetChange change{before, after,
                     changed_facts(describe_with_name(before), describe_with_name(after))};
  if (before.kind() == Model::asset_kind) {
    const Model old_model = take(Model::from(before));
    const Model new_model = take(Model::from(after));
    change.joints_added = joints_missing_from(old_model, new_model);
    change.joints_removed = joints_missing_from(new_model, old_model);
  } else if (before.kind() == Clip::asset_kind) {
    const Clip clip = take(Clip::from(after));
    const Asset model = *clip.owner();
    const auto [joints, is_new] = unseen.try_emplace(model.index());
    if (is_new) joints->second = unseen_joints(take(Model::from(model)));
    change.move = largest_move(take(Clip::from(before)), clip, joints->second);
  }
  return change;
}

bool same(const Asset& before, const Asset& after) {
  const std::span<const std::byte> a = before.bytes();
  const std::span<const std::byte> b = after.bytes();
  return before.name() == after.name() && std::equal(a.begin(), a.end(), b.begin(), b.end());
}

}  // namespace

BundleChanges compare(const Bundle& before, const Bundle& after) {
  BundleChanges changes;
  UnseenJoints unseen;
  const AssetPairing forward(before, after);
  for (const Asset& asset : before.assets()) {
    const std::optional<Asset> now = forward.match(asset);
    if (!now) {
      changes.removed.push_back(asset);
    } else if (!same(asset, *now)) {
      changes.changed.push_back(change_between(asset, *now, unseen));
    }
  }
  const AssetPairing backward(after, before);
  for (const Asset& asset : after.assets()) {
    if (!backward.match(asset)) changes.added.push_back(asset);
  }
  return changes;
}

}  // namespace animkiln::cli
