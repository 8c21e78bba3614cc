#include "cli/inspect/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/inspect/field_changes.h"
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

void tell_joints(const Model& model, Description& out) {
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    const auto [p, r, s] = model.rest(joint);
    const int parent = model.parents()[joint];
    const auto tell = [&](std::string_view part, const std::string& text) {
      out.detail(fmt::format("joints[{}].{}", model.joint_name(joint), part), text);
    };
    tell("parent", parent < 0 ? "" : std::string(model.joint_name(parent)));
    tell("position", fmt::format("({}, {}, {})", p.x, p.y, p.z));
    tell("rotation", fmt::format("({}, {}, {}, {})", r.x, r.y, r.z, r.w));
    tell("scale", fmt::format("({}, {}, {})", s.x, s.y, s.z));
  }
}

Description describe_with_name(const Asset& asset) {
  Description description = describe(asset);
  description.word("name", asset.name());
  if (const Result<Model> model = Model::from(asset)) tell_joints(*model, description);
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
  const std::vector<FactChange> told = change.facts;
  for (FactChange& field : field_changes(before, after)) {
    const std::string& path = field.before.key;
    const bool is_told = std::ranges::any_of(told, [&](const FactChange& fact) {
      const std::string& key = fact.before.key;
      return path == key || (before.kind() == Clip::asset_kind && path.starts_with(key + '['));
    });
    if (!is_told) change.facts.push_back(std::move(field));
  }
  if (before.kind() == Model::asset_kind) {
    const Model old_model = take(Model::from(before));
    const Model new_model = take(Model::from(after));
    // A joint that only one of them has is told once, below.
    std::erase_if(change.facts, [](const FactChange& fact) {
      return fact.before.key.starts_with("joints[") &&
             (fact.before.json == "null" || fact.after.json == "null");
    });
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
