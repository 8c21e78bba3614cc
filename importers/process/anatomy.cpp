#include "importers/process/anatomy.h"

#include <fmt/core.h>

#include <algorithm>

#include "importers/humanoid/find_roles.h"
#include "importers/motion/frames.h"
#include "importers/process/clip_edits.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {

using source::Role;

void assign_roles(source::Model& model, const HumanoidRequest& request, bool required,
                  Diagnostics& diagnostics) {
  std::optional<source::Humanoid> roles;
  if (request.is_humanoid != false) {
    std::vector<GivenRole> given;
    given.reserve(request.roles.size());
    for (const auto& [role, joint] : request.roles) {
      given.push_back({role.value, joint.value, role.place});
    }
    Diagnostics unheard;
    const bool is_heard = required || request.is_humanoid.has_value();
    roles = find_roles(model, given, request.place, is_heard ? diagnostics : unheard);
  }
  model.roles.clear();
  for (int number = 0; roles && number < Role::count; ++number) {
    const int joint = (*roles)[Role(number)];
    if (joint >= 0) model.roles[Role(number).name()] = model.joints[joint].name;
  }
}

std::optional<source::Humanoid> roles_of(const source::Model& model) {
  source::Humanoid roles;
  for (int number = 0; number < Role::count; ++number) {
    const Role role(number);
    const auto named = model.roles.find(role.name());
    const auto joint = named == model.roles.end()
                           ? model.joints.end()
                           : std::ranges::find(model.joints, named->second, &source::Joint::name);
    if (joint != model.joints.end()) {
      roles[role] = static_cast<int>(joint - model.joints.begin());
    } else if (role.is_required()) {
      return std::nullopt;
    }
  }
  return roles;
}

std::optional<source::Pose> given_reference(const source::Model& model,
                                            const HumanoidRequest& request,
                                            Diagnostics& diagnostics) {
  if (!request.reference) return std::nullopt;
  const auto& [name, time] = *request.reference;
  const std::optional<std::size_t> found =
      name.value.empty() && !model.clips.empty()
          ? 0
          : NameIndex(model.clips, "clip", model.file, diagnostics).find(name);
  if (!found) return std::nullopt;
  const source::Clip& clip = model.clips[*found];
  return pose_at(model, clip,
                 time_within(clip, time.value, place_or(time.place, model.file),
                             "the reference pose", diagnostics));
}

bool retargets_by_roles(const ModelRequest& model, const AnimationsRequest& entry) {
  return entry.retarget && !entry.has_map && entry.humanoid.is_humanoid != false &&
         model.humanoid.is_humanoid != false;
}

}  // namespace animkiln::importers
