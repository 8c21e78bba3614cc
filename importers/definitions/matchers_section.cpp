#include <animkiln/matcher.h>
#include <fmt/core.h>

#include <algorithm>

#include "importers/definitions/models.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"
#include "importers/motion/matcher_take.h"
#include "importers/process/anatomy.h"

namespace animkiln::importers::definitions {
namespace {

/// In leg lengths, over a second. Less is the sway of standing.
constexpr double least_travel = 0.2;

/// Reports each pattern that names none of the model's clips.
std::vector<std::string> read_patterns(const Context& context, const source::Model* model,
                                       const Field& list) {
  std::vector<std::string> patterns;
  for (const Field item : list.one_or_more()) {
    patterns.push_back(item.name());
    const auto is_named = [&](const source::Clip& clip) {
      return is_matched({&patterns.back(), 1}, clip.name);
    };
    if (model != nullptr && std::ranges::none_of(model->clips, is_named))
      context.resolve_clip(model, item);
  }
  return patterns;
}

struct Tag {
  std::string name;
  std::vector<std::string> clips;
};

/// A tag lists clips, or is `true` for the windows of its name alone.
std::vector<Tag> read_tags(const Context& context, const source::Model* model, const Field& field) {
  std::vector<Tag> tags;
  if (field.size() > max_matcher_tags) {
    field.error("limit", fmt::format("a matcher has at most {} tags", max_matcher_tags),
                "Split it into the states of a controller.");
    return tags;
  }
  for (const Field member : field.members()) {
    tags.push_back(
        {member.is_flag() ? context.resolve_window(member.key_field()) : member.key_field().name(),
         read_patterns(context, model, member.is_flag() ? Field() : member)});
  }
  return tags;
}

void apply_tags(std::span<const Tag> tags, const source::Clip& clip, std::string_view original,
                std::vector<MatcherFrame>& frames) {
  for (std::size_t bit = 0; bit < tags.size(); ++bit) {
    const bool is_whole = is_matched(tags[bit].clips, original);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const double time = static_cast<double>(i) / matcher_rate;
      const auto holds = [&](const source::Window& window) {
        return window.name == tags[bit].name && time >= window.start && time < window.end;
      };
      if (is_whole || std::ranges::any_of(clip.windows, holds)) frames[i].tags |= 1U << bit;
    }
  }
}

/// Each with the name of the clip that it is, or mirrors.
using Takes = std::vector<std::pair<const source::Clip*, std::string_view>>;

Takes find_takes(const Context& context, const source::Model& model,
                 std::span<const std::string> patterns, bool mirror, const Field& place) {
  Takes takes;
  double frames = 0;
  for (const source::Clip& clip : model.clips) {
    if (!is_matched(patterns, clip.name)) continue;
    if (clip.additive) {
      place.error("wrong-kind",
                  fmt::format("the clip \"{}\" is additive, so it cannot be matched", clip.name),
                  "Leave it out of the patterns.");
    }
    const source::Clip* copy =
        context.find_playable(clip.name + std::string(mirrored_suffix), &model).clip;
    for (const source::Clip* take : {&clip, mirror ? copy : nullptr}) {
      if (take == nullptr) continue;
      takes.emplace_back(take, clip.name);
      frames += take->duration * matcher_rate + 1;
    }
  }
  if (frames <= max_matcher_frames && takes.size() <= max_matcher_takes) return takes;
  place.error("limit",
              fmt::format("a matcher has at most {} takes and {} frames", max_matcher_takes,
                          max_matcher_frames),
              "Split it into the states of a controller.");
  return {};
}

void name_legs(const source::Model& model, const Body& body, MatcherDesc& matcher) {
  for (const Side side : both_sides) {
    const auto name = [&](int joint) { return Name(model.joints[joint].name); };
    matcher.legs[static_cast<std::size_t>(side)] = {
        name(body.roles(side, Limb::upper_leg)), name(body.roles(side, Limb::lower_leg)),
        name(body.roles(side, Limb::foot)), name(body.toe(side))};
  }
}

MatcherDesc read_matcher(Context& context, const Field& entry) {
  Object object(entry);
  const int errors = entry.error_count();
  const source::Model* model = context.model_for(object);
  const Field clips = object.required("clips");
  const std::vector<std::string> patterns = read_patterns(context, model, clips);
  if (clips.is_list() && patterns.empty())
    clips.error("out-of-range", "this matcher has nothing to match", "List at least one clip.");
  const std::vector<Tag> tags = read_tags(context, model, object["tags"]);
  const bool mirror = object["mirror"].flag();
  const bool locks_feet = object["lock_feet"].flag(true);
  MatcherDesc matcher{.velocity = read_parameter_pair(object["velocity"]),
                      .facing = read_parameter_pair(object["facing"]),
                      .steering = object["steering"].real(0, zero_to_one)};
  if (model == nullptr || entry.error_count() != errors) return matcher;
  const std::optional<source::Humanoid> roles = roles_of(*model);
  if (!roles) {
    entry.key_field().error(
        "not-humanoid",
        fmt::format(R"(the matcher "{}" needs a humanoid with all its limbs)", entry.key()),
        R"(Take "humanoid": false off the model, and strip no joint that has a role.)");
    return matcher;
  }

  matcher.model = model->name;
  for (const Tag& tag : tags) matcher.tags.push_back(tag.name);
  const Body body = make_body(*model, *roles);
  if (locks_feet) name_legs(*model, body, matcher);
  bool can_choose = false, travels = false;
  const auto goes_somewhere = [&](const MatcherFrame& frame) {
    return length(frame.future.offsets.back()) > least_travel * body.leg_length;
  };
  for (const auto& [clip, original] : find_takes(context, *model, patterns, mirror, clips)) {
    add_take(*model, body, *clip, matcher);
    apply_tags(tags, *clip, original, matcher.takes.back().frames);
    can_choose |= matcher.takes.back().frames.front().may_be_chosen;
    travels |= std::ranges::any_of(matcher.takes.back().frames, goes_somewhere);
  }
  if (!can_choose && entry.error_count() == errors) {
    clips.error("out-of-range", "all of these clips are too short to match",
                "The last 0.3 s of a clip is never chosen, unless it loops.");
  }
  if (!travels && entry.error_count() == errors) {
    clips.error("out-of-range", "none of these clips travels, so the matcher could not be steered",
                "Use takes that move over the ground, not ones that were exported in place.");
  }
  return matcher;
}

}  // namespace

// Nothing is reported here: `read_matcher` reads the same keys.
void add_matched_clips(const Field& matcher, std::span<ModelRequest> models) {
  MatchedClips matched{.mirror = matcher.peek("mirror").is_flag() && matcher.peek("mirror").flag()};
  for (const Field item : matcher.peek("clips").one_or_more()) {
    if (item.is_text()) matched.patterns.push_back(item.text());
  }
  const Field name = matcher.peek("model");
  for (ModelRequest& model : models) {
    if (name.is_text() ? model.name == name.text() : models.size() == 1)
      model.matched.push_back(matched);
  }
}

Section matchers_section() {
  return make_section<read_matcher>("matchers", "matcher", {.playable = true});
}

}  // namespace animkiln::importers::definitions
