#include <animkiln/blend.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "importers/definitions/clip_lists.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"
#include "importers/source/model.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers::definitions {
namespace {

class TreeReader {
 public:
  TreeReader(const Context& context, const source::Model* model)
      : context_(context), model_(model) {}

  BlendTree tree(Object& object) {
    const Object::Choice choice = object.one_of({"clip", "space1d", "space2d", "children"});
    if (choice.key == "clip") return clip(object, choice.field);
    BlendTree space;
    if (choice.key == "children") {
      space.x = object.required("parameter").name();
      read_children(choice.field, space, true);
    } else if (!choice.key.empty()) {
      Object inner(choice.field);
      const bool is_plane = choice.key == "space2d";
      space.x = inner.required(is_plane ? "x" : "parameter").name();
      if (is_plane) space.y = inner.required("y").name();
      read_children(inner.required("clips"), space, false, is_plane);
    }
    return space;
  }

 private:
  BlendTree clip(Object& object, const Field& name) const {
    const source::Clip* found = context_.resolve_clip(model_, name);
    return {.clip = found != nullptr ? found->name : "",
            .offset = object["offset"].real(0, {-1, 1}),
            .sync = object["sync"].flag(true)};
  }

  void read_children(const Field& list, BlendTree& space, bool are_trees, bool is_plane = false) {
    if (list.is_list() && list.size() == 0) {
      list.error("out-of-range", "this space has nothing to mix", "List at least one clip.");
    }
    std::vector<Field> places;
    for (const Field item : list.items()) {
      if (!count_node(item)) return;
      Object object(item);
      BlendTree child;
      if (are_trees) {
        Object inner(object.required("tree"));
        if (inner.field()) child = tree(inner);
      } else {
        child = clip(object, object.required("clip"));
      }
      const int errors = item.error_count();
      const Field at = object.required("at");
      child.at = is_plane ? read_vec2(at) : Vec2{at.real(), 0};
      if (!at || item.error_count() != errors) continue;
      check_place(space, places, child, at);
      places.push_back(at);
      space.children.push_back(std::move(child));
    }
  }

  static void check_place(const BlendTree& space, std::span<const Field> places,
                          const BlendTree& child, const Field& at) {
    const auto label = [](const BlendTree& tree) {
      return tree.clip.empty() ? "a tree" : fmt::format("\"{}\"", tree.clip);
    };
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (space.children[i].at != child.at) continue;
      return at.error("same-point",
                      fmt::format("{} is at the same point of this space as {}, on line {}",
                                  label(child), label(space.children[i]), places[i].place().line),
                      "Give each a different \"at\", or remove one.");
    }
  }

  bool count_node(const Field& item) {
    if (++nodes_ == max_blend_nodes + 1) {
      item.error("limit", fmt::format("a blend holds at most {} clips and spaces", max_blend_nodes),
                 "Split it into the states of a controller.");
    }
    return nodes_ <= max_blend_nodes;
  }

  const Context& context_;
  const source::Model* model_;
  std::size_t nodes_ = 1;
};

using MarkerNames = std::set<std::string_view>;

/// A name that one clip alone has, beside a like one that it alone lacks.
void check_spelling(const source::Clip& clip, const MarkerNames& own, const MarkerNames& of_others,
                    const Field& blend) {
  std::vector<std::string_view> lacked;
  std::ranges::set_difference(of_others, own, std::back_inserter(lacked));
  for (const std::string_view name : own) {
    if (of_others.contains(name) || name.size() < 4) continue;
    const std::string advice = detail::suggest_names(name.substr(0, 256), lacked);
    if (!advice.ends_with('?')) continue;
    blend.error("unknown-name",
                fmt::format(R"(no other clip of this blend has the marker "{}" of "{}"; {})", name,
                            clip.name, advice),
                "Spell a marker alike in all clips.");
  }
}

void check_markers(const Context& context, const source::Model* model, const BlendDesc& blend,
                   const Field& place) {
  std::map<std::string_view, std::pair<const source::Clip*, MarkerNames>> synced;
  std::map<std::string_view, std::size_t> uses;
  for_each_leaf(blend.tree, [&](const BlendTree& leaf) {
    const source::Clip* clip = context.find_playable(leaf.clip, model).clip;
    if (!leaf.sync || clip == nullptr || clip->duration == 0 || synced.contains(clip->name)) return;
    MarkerNames& names = (synced[clip->name] = {clip, {}}).second;
    for (const source::Event& marker : clip->markers) {
      if (names.insert(marker.name).second) ++uses[marker.name];
    }
  });
  if (uses.empty()) return;
  if (std::ranges::none_of(uses, [&](const auto& use) { return use.second == synced.size(); })) {
    const auto fewest = std::ranges::min_element(
        synced, {}, [](const auto& entry) { return entry.second.second.size(); });
    return place.warning(
        "no-common-markers",
        fmt::format(
            R"(no marker is in all of this blend's clips, "{}" among them, so they keep in )"
            "step by phase",
            fewest->first),
        R"(Give them markers of the same names, or give a clip without steps "sync": false.)");
  }
  for (const auto& [clip, own] : synced | std::views::values) {
    MarkerNames of_others;
    for (const auto& [name, count] : uses) {
      if (count > (own.contains(name) ? 1U : 0U)) of_others.insert(name);
    }
    check_spelling(*clip, own, of_others, place);
  }
}

BlendDesc read_blend(Context& context, const Field& entry) {
  Object object(entry);
  const source::Model* model = context.model_for(object);
  BlendDesc blend{TreeReader(context, model).tree(object), model != nullptr ? model->name : ""};
  check_markers(context, model, blend, entry.key_field());
  return blend;
}

}  // namespace

Section blends_section() { return make_section<read_blend>("blends", "blend", {.playable = true}); }

}  // namespace animkiln::importers::definitions
