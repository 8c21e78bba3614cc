#include "importers/humanoid/find_roles.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "importers/humanoid/detect_roles.h"
#include "importers/humanoid/name_hints.h"
#include "importers/humanoid/role_order.h"
#include "importers/process/name_index.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers {
namespace {

using source::Humanoid;
using source::Role;

void report_unknown_role(const GivenRole& given, const Place& place, Diagnostics& diagnostics) {
  std::array<std::string, Role::count> names;
  for (int number = 0; number < Role::count; ++number) names[number] = Role(number).name();
  const std::vector<std::string_view> views(names.begin(), names.end());
  const std::string nearest = detail::suggest_names(given.role, views);
  diagnostics.error(
      "unknown-role", place,
      fmt::format("\"{}\" is no humanoid role{}{}", given.role, nearest.empty() ? "" : "; ",
                  nearest),
      R"(Roles have the names of VRM 1.0's humanoid bones, such as "hips" and "leftUpperArm".)");
}

/// The roles that the user gave, checked.
class GivenRoles {
 public:
  GivenRoles(const source::Model& model, std::span<const GivenRole> given, const Place& asked_at,
             Diagnostics& diagnostics)
      : model_(model), diagnostics_(diagnostics) {
    if (given.empty()) return;
    const NameIndex joints(model.joints, "joint", model.file, diagnostics);
    for (const GivenRole& each : given) {
      add(each, each.place.file.empty() ? asked_at : each.place, joints);
    }
    check_order();
  }

  const Humanoid& roles() const { return roles_; }
  bool is_left_out(Role role) const { return places_[role.index] && roles_[role] < 0; }

 private:
  void add(const GivenRole& given, const Place& place, const NameIndex& joints) {
    const std::optional<Role> role = Role::named(given.role);
    if (!role) return report_unknown_role(given, place, diagnostics_);
    places_[role->index] = place;
    roles_[*role] = -1;
    if (given.joint.empty()) {
      if (!role->is_required()) return;
      return diagnostics_.error("not-humanoid", place,
                                fmt::format("the role \"{}\" cannot be left out", given.role),
                                "Name its joint, or remove the key to have it detected.");
    }
    const std::optional<std::size_t> found = joints.find({given.joint, place});
    if (!found) return;
    const int joint = static_cast<int>(*found);
    if (model_.joints[joint].helper) {
      return diagnostics_.error(
          "role-conflict", place,
          fmt::format("\"{}\" is a helper that the importer added, and can have no role",
                      given.joint),
          "Name one of the file's own joints.");
    }
    for (int other = 0; other < Role::count; ++other) {
      if (roles_[Role(other)] != joint) continue;
      return diagnostics_.error("role-conflict", place,
                                fmt::format(R"(the joint "{}" is given as both "{}" and "{}")",
                                            given.joint, Role(other).name(), given.role),
                                "Give each role a joint of its own.");
    }
    roles_[*role] = joint;
  }

  void check_order() {
    for (int number = 0; number < Role::count; ++number) {
      const Role role(number);
      const std::optional<Role> above = humanoid::role_above(roles_, role);
      if (roles_[role] < 0 || !above) continue;
      int joint = roles_[role];
      while (joint >= 0 && joint != roles_[*above]) joint = model_.joints[joint].parent;
      if (joint >= 0) continue;
      diagnostics_.error("role-order", *places_[number],
                         fmt::format(R"(in "{}", the {} joint "{}" is not below the {} joint "{}")",
                                     model_.file, role.name(), model_.joints[roles_[role]].name,
                                     above->name(), model_.joints[roles_[*above]].name),
                         "Name joints of one chain. `animkiln dump` shows each joint's parent.");
    }
  }

  const source::Model& model_;
  Diagnostics& diagnostics_;
  Humanoid roles_;
  std::array<std::optional<Place>, Role::count> places_;
};

/// Adds the roles of the file's own map, but for those that conflict with what is there.
void add_stated_roles(const source::Model& model, const GivenRoles& given, Humanoid& roles) {
  if (model.roles.empty()) return;
  const humanoid::Skeleton skeleton(model, {});
  for (const bool required : {true, false}) {
    for (int number = 0; number < Role::count; ++number) {
      const Role role(number);
      const auto stated = model.roles.find(role.name());
      if (role.is_required() != required || stated == model.roles.end() ||
          given.is_left_out(role)) {
        continue;
      }
      const auto joint = std::ranges::find(model.joints, stated->second, &source::Joint::name);
      if (joint == model.joints.end() || joint->helper) continue;
      humanoid::offer_role(skeleton, role, static_cast<int>(joint - model.joints.begin()), roles);
    }
  }
}

void report_missing(const source::Model& model, const std::vector<std::string>& missing,
                    bool wrong_posture, const Place& place, Diagnostics& diagnostics) {
  std::string list;
  for (const std::string& role : missing) list += (list.empty() ? "" : ", ") + role;
  diagnostics.error(
      "not-humanoid", place,
      fmt::format("\"{}\" is not a humanoid: {}no joint was found for {}", model.file,
                  wrong_posture ? "it does not stand upright on two legs, and " : "", list),
      fmt::format(R"(If it is one, name the joints, as in "humanoid": {{"{}": "JOINT"}} on the )"
                  R"(model or the animations entry; the rest are then found. A hand or foot must )"
                  R"(hang from its limb, not from an IK control. Other creatures retarget through )"
                  R"(a "map".)",
                  missing[0]));
}

/// A map that gives a foot and no toes may mean that there are none, so only a name overrules it.
void drop_unnamed_toes(const source::Model& model, const Humanoid& anchors, Humanoid& roles) {
  for (const source::Side side : source::both_sides) {
    const Role toes(side, source::Limb::toes);
    if (anchors(side, source::Limb::foot) < 0 || anchors[toes] >= 0 || roles[toes] < 0) continue;
    const humanoid::NameHint hint = humanoid::hint_of_name(model.joints[roles[toes]].name);
    if ((hint.parts & humanoid::part::toes) == 0) roles[toes] = -1;
  }
}

}  // namespace

std::optional<Humanoid> find_roles(const source::Model& model, std::span<const GivenRole> given,
                                   const Place& asked_at, Diagnostics& diagnostics) {
  const Place place = place_or(asked_at, model.file);
  const int errors = diagnostics.error_count();
  const GivenRoles checked(model, given, place, diagnostics);
  if (diagnostics.error_count() > errors) return std::nullopt;

  Humanoid anchors = checked.roles();
  add_stated_roles(model, checked, anchors);
  auto [roles, wrong_posture] = humanoid::detect_roles(model, anchors);
  drop_unnamed_toes(model, anchors, roles);
  std::vector<std::string> missing;
  for (int number = 0; number < Role::count; ++number) {
    const Role role(number);
    if (checked.is_left_out(role)) roles[role] = -1;
    if (role.is_required() && roles[role] < 0) missing.push_back(role.name());
  }
  if (missing.empty()) return roles;
  report_missing(model, missing, wrong_posture, place, diagnostics);
  return std::nullopt;
}

}  // namespace animkiln::importers
