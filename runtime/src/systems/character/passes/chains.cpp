#include "runtime/src/systems/character/passes/chains.h"

#include <string>

#include "runtime/src/bundle/name_errors.h"

namespace animkiln::detail {

Error ik_without_model(Entity entity, Name joint) {
  return {"IK on the joint " + describe(joint) + " needs a model, and " + describe(entity) +
          " has none"};
}

Result<std::uint16_t> find_ik_joint(const Model& model, Name name, std::string_view role) {
  if (const std::optional<std::size_t> joint = model.find_joint(name)) {
    return static_cast<std::uint16_t>(*joint);
  }
  return missing_joint(model, name, std::string("for IK's ").append(role));
}

Result<> check_below(const Model& model, std::size_t upper, std::size_t lower) {
  if (lower > upper && lower < model.subtree_ends()[upper]) return {};
  return model.error(std::string("has no chain for IK: \"")
                         .append(model.joint_name(lower))
                         .append("\" does not lie below \"")
                         .append(model.joint_name(upper))
                         .append("\""));
}

Result<Chain> bind_chain(const Model& model, const std::array<Name, 3>& names) {
  constexpr std::string_view roles[] = {"root", "middle", "end"};
  Chain chain{};
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const Result<std::uint16_t> joint = find_ik_joint(model, names[i], roles[i]);
    if (!joint) return joint.error();
    chain[i] = *joint;
    if (i == 0) continue;
    if (const Result<> below = check_below(model, chain[i - 1], chain[i]); !below) {
      return below.error();
    }
  }
  return chain;
}

}  // namespace animkiln::detail
