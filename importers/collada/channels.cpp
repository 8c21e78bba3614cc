#include "importers/collada/channels.h"

#include <fmt/core.h>

namespace animkiln::importers::collada {

const Channel& Channels::read(pugi::xml_node element) {
  const auto [entry, is_new] = channels_.try_emplace(element);
  Channel& channel = entry->second;
  if (!is_new) return channel;

  const std::string_view target = element.attribute("target").value();
  const std::size_t slash = target.find('/');
  const auto [first, last] = scene_.nodes_by_id.equal_range(target.substr(0, slash));
  const bool is_of_a_node = first != last && slash != target.npos;
  try {
    channel.curve = curve_of(element);
    if (!channel.curve) return channel;
  } catch (const Refusal& refusal) {
    // Damage to a curve that is left out anyway does no harm.
    if (is_of_a_node || refusal.diagnostic.code == "too-large") throw;
  }
  for (auto node = first; is_of_a_node && node != last; ++node)
    add_target(node->second, target.substr(slash + 1), channel);
  if (channel.targets.empty() && first_ignored_.empty()) first_ignored_ = target;
  return channel;
}

std::shared_ptr<const Curve> Channels::curve_of(pugi::xml_node channel) {
  const char* url = channel.attribute("source").value();
  const pugi::xml_node sampler = document_.find("sampler", url, channel.parent());
  if (!sampler) return nullptr;
  std::shared_ptr<const Curve>& curve = curves_[sampler];
  if (!curve) curve = std::make_shared<const Curve>(read_curve(document_, sampler));
  return curve->times.empty() ? nullptr : curve;
}

/// `path` is the scoped ids of any nodes below, then that of a transform and a selector.
void Channels::add_target(pugi::xml_node node, std::string_view path, Channel& channel) {
  for (std::size_t slash = 0; (slash = path.find('/')) != path.npos;) {
    const std::string_view sid = path.substr(0, slash);
    node = node.find_node([&](pugi::xml_node below) {
      document_.spend(1);
      return below.attribute("sid").value() == sid;
    });
    path.remove_prefix(slash + 1);
  }
  if (!scene_.instances.contains(node)) return;
  const TransformStack& stack = stack_of(node);
  document_.spend(stack.size() + channel.curve->times.size());
  for (std::size_t i = stack.size(); i-- > 0;) {
    const TransformElement& element = stack[i];
    if (element.sid.empty() || !path.starts_with(element.sid)) continue;
    const auto binding = bind_curve(element, path.substr(element.sid.size()), channel.curve);
    if (!binding) continue;
    channel.targets.push_back({node, i, *binding});
    if (!channel.curve->approximation.empty()) approximations_.insert(channel.curve->approximation);
    if (element.kind == TransformElement::Kind::matrix && channel.curve->is_cubic())
      approximations_.insert("a matrix turns and scales evenly between its BEZIER or HERMITE keys");
    return;
  }
}

const TransformStack& Channels::stack_of(pugi::xml_node node) {
  const auto [entry, is_new] = stacks_.try_emplace(node);
  if (is_new) entry->second = read_transform_stack(document_, node);
  return entry->second;
}

void Channels::warn_of_losses() const {
  const ReadContext& context = document_.context();
  for (const std::string& message : approximations_) {
    context.diagnostics.warning("approximate-curve", {context.file}, message,
                                "Export with a key on every frame, or as glTF or FBX.");
  }
  if (!first_ignored_.empty()) {
    context.diagnostics.warning(
        "ignored-curve", {context.file},
        fmt::format("curves that drive no joint are left out, such as \"{}\"", first_ignored_),
        "Animate such things with a property clip in the definitions.");
  }
  if (channels_.size() < document_.all("channel").size()) {
    context.diagnostics.warning("ignored-curve", {context.file},
                                "curves that no <animation_clip> uses are left out",
                                "Add them to a clip, or export the model without clips.");
  }
}

}  // namespace animkiln::importers::collada
