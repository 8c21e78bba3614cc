#include <animkiln/character.h>
#include <animkiln/particle_effect.h>
#include <animkiln/play.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>
#include <animkiln/trails.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "cli/baking/input.h"
#include "cli/preview/files/encoders.h"
#include "cli/preview/film.h"
#include "cli/preview/output_file.h"
#include "cli/preview/plots/plots.h"
#include "cli/preview/source_clip.h"
#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/text.h"

namespace animkiln::cli {
namespace {

using namespace preview;

constexpr int smallest_side = 16, largest_side = 2048, most_frames = 6000;
constexpr double longest = 600, longest_by_default = 30, most_pixels = 2e9,
                 most_sheet_pixels = 64e6;

/// One of the options that say what to draw.
struct Subject {
  const char* option;
  const char* help;
  AssetKind kind;  ///< None for whatever plays.
  std::vector<std::string> formats;
  std::string name;
};

template <class Number>
bool parse_pair(const std::string& text, char separator, Number& first, Number& second) {
  const char* end = text.data() + text.size();
  const auto middle = std::from_chars(text.data(), end, first);
  if (middle.ec != std::errc() || middle.ptr == end || *middle.ptr != separator) return false;
  const auto last = std::from_chars(middle.ptr + 1, end, second);
  return last.ec == std::errc() && last.ptr == end;
}

Size parse_size(const std::string& text) {
  Size size;
  const bool parsed = parse_pair(text, 'x', size.width, size.height) ||
                      parse_pair(text + 'x' + text, 'x', size.width, size.height);
  const auto [least, most] = std::minmax(size.width, size.height);
  if (!parsed || least < smallest_side || most > largest_side) {
    fail_usage(
        fmt::format(R"(--size "{}" is not WIDTHxHEIGHT with each from {} to {}, such as 640x480)",
                    text, smallest_side, largest_side));
  }
  return size;
}

Viewpoint parse_view(const std::string& text) {
  constexpr std::pair<std::string_view, Viewpoint> named[] = {{"three-quarter", {-35, 14}},
                                                              {"front", {0, 8}},
                                                              {"side", {-90, 8}},
                                                              {"back", {180, 8}},
                                                              {"top", {0, 90}}};
  for (const auto& [name, viewpoint] : named) {
    if (name == text) return viewpoint;
  }
  int yaw = 0, pitch = 0;
  if (!parse_pair(text, ',', yaw, pitch) || pitch < -90 || pitch > 90) {
    fail_usage(fmt::format(
        R"(--view "{}" is not three-quarter, front, side, back, top, or YAW,PITCH in whole degrees, such as -30,20)",
        text));
  }
  return {static_cast<float>(yaw % 360), static_cast<float>(pitch)};
}

/// Which of the four ways along the ground a humanoid faces at rest, as a yaw in degrees.
float facing_of(const Model& model) {
  World world;
  const std::span<const Matrix> joints = joint_matrices(world, spawn_model(world, model));
  Vec3 leftward;
  for (const auto& [role, joint] : roles_of(model)) {
    if (role == "leftUpperLeg") leftward += joints[joint].position();
    if (role == "rightUpperLeg") leftward -= joints[joint].position();
  }
  return leftward == Vec3{} ? 0
                            : 90 * std::round(degrees(std::atan2(-leftward.z, leftward.x)) / 90);
}

bool has_character(Stage& stage) {
  return std::any_of(stage.actors().begin(), stage.actors().end(), [&](const Actor& actor) {
    return model_of(stage.world(), actor.entity) != nullptr;
  });
}

std::string plot_of(const Asset& asset) {
  if (asset.kind() == Curve::asset_kind) return plot(take(Curve::from(asset)));
  return asset.kind() == Blend::asset_kind ? plot(take(Blend::from(asset)))
                                           : plot(take(Spline::from(asset)));
}

class Preview : public Command {
 public:
  Usage usage() override {
    Usage usage{"preview",
                "Draw an animation, a contact sheet or a plot, with no GPU or display",
                {"animkiln preview hero.akb --clip walk -o walk.gif",
                 "animkiln preview hero.glb --close-up head -o face.png",
                 "animkiln preview hero.akb --clip jump --view side -o jump.png",
                 "animkiln preview game.akb --blend strafe -o strafe.svg"}};
    input_.add_argument(usage);
    for (Subject& subject : subjects_)
      usage.option(subject.option, "NAME", &subject.name, subject.help);
    usage
        .option("-o,--output", "OUT", &output_,
                "An animation (.gif, .webp), a contact sheet (.png) or a plot (.svg)")
        .required();
    usage.option("--model", "NAME", &model_,
                 "Who plays it, where several models could; alone, the model at rest");
    usage.option("--size", "WxH", &size_, "Of each frame; 640x480, or 320x320 on a sheet");
    usage.option("--view", "VIEW", &view_,
                 "three-quarter, front, side, back, top, or YAW,PITCH in degrees");
    usage.option("--camera", "MODE", &camera_, "Whether it travels with the action")
        .one_of({"auto", "fixed", "follow"});
    usage.option("--start", "T", &start_, "Seconds to skip").between(0, longest);
    usage.option("--duration", "T", &duration_, "Seconds to show; by default all that it does")
        .between(0, longest)
        .positive();
    usage.option("--rate,--fps", "N", &rate_, "An animation's frames a second").between(1, 120);
    usage.option("--frames", "N", &sheet_frames_, "Pictures on a contact sheet").between(1, 400);
    usage.option("--quality", "N", &quality_, "Of a .webp; 100 loses nothing").between(1, 100);
    usage.flag("--skeleton", &skeleton_, "Draw the bones over the meshes");
    usage.flag("--contacts", &contacts_, "Mark when a humanoid's feet are planted");
    usage.option("--source", "FILE", &source_.file,
                 "Show the file that the clip was retargeted from beside it, with contacts");
    usage.option("--source-clip", "NAME", &source_.take, "Its take, if the clip has another name");
    usage.option("--source-start", "T", &source_.start, "Where in that take the clip begins")
        .between(0, 1e6);
    usage.flag("--no-guides", &no_guides_, "Leave out captions, markers, paths and IK targets");
    usage.option("--close-up", "JOINT", &close_up_,
                 "Fill the picture with a joint and what it carries");
    usage.option("--hide", "PATTERN", &hidden_,
                 "Leave out the meshes that match; repeat it for more");
    usage.option("--motion-path", "JOINT", &motion_paths_,
                 "Trace a joint, with a dot for each frame; repeat it for more");
    input_.add_options(usage);
    return usage;
  }

  Exit run() override {
    const Subject& subject = chosen();
    format_ = known_extension(output_, subject.option, subject.formats);
    FilmOptions options = film_options();
    if (duration_) set_timing(options, *duration_, false);  // Refuses too much before any work.
    check_output(output_);

    const Bundle bundle = input_.open(format_ != ".svg");
    if (!model_.empty()) options.model = take(bundle.model(model_));
    options.draw.hides = mesh_hider(bundle, hidden_);
    const Asset asset = find_subject(bundle, subject, options.model);
    const std::string bytes = format_ == ".svg" ? plot_of(asset) : shoot(asset, options);
    write_output(output_, bytes);
    log_info(fmt::format("wrote {} ({})", output_, format_bytes(bytes.size())));
    return Exit::done;
  }

 private:
  static Asset find_subject(const Bundle& bundle, const Subject& subject,
                            const std::optional<Model>& model) {
    if (subject.kind == Model::asset_kind) return model ? *model : chosen_model(bundle, {});
    return take(subject.kind != AssetKind{}
                    ? bundle.find(subject.kind, subject.name)
                    : find_playable(bundle, subject.name, model ? &*model : nullptr));
  }

  const Subject& chosen() const {
    const auto is_named = [](const Subject& subject) { return !subject.name.empty(); };
    const auto count = std::count_if(subjects_.begin(), subjects_.end(), is_named);
    if (count == 0 && (!model_.empty() || !input_.is_bundle())) return at_rest_;
    if (count != 1) {
      fail_usage(
          "say what to draw with exactly one of --clip, --scene, --particles, --trail, --curve, "
          "--blend and --spline, or with --model alone");
    }
    return *std::find_if(subjects_.begin(), subjects_.end(), is_named);
  }

  FilmOptions film_options() const {
    FilmOptions options{.draw = {!no_guides_, skeleton_},
                        .start = start_,
                        .close_up = close_up_,
                        .motion_paths = motion_paths_};
    if (format_ == ".png" && chosen().kind != Model::asset_kind) options.size = {320, 320};
    if (!source_.file.empty() && format_ != ".png") options.size = {400, 480};
    if (!size_.empty()) options.size = parse_size(size_);
    if (!view_.empty()) options.viewpoint = parse_view(view_);
    if (camera_ != "auto")
      options.tracking = camera_ == "fixed" ? Tracking::fixed : Tracking::follow;
    if (format_ == ".gif" && rate_ > max_gif_rate) {
      fail_usage(fmt::format(
          "a GIF plays {} frames a second at most; lower --rate, or write a .webp", max_gif_rate));
    }
    if (format_ == ".webp" && rate_ > max_webp_rate) {
      log_warning(fmt::format("browsers slow down WebP frames of 10 ms or less; lower --rate to {}",
                              std::floor(max_webp_rate)));
    }
    return options;
  }

  void set_timing(FilmOptions& options, double duration, bool repeats) const {
    const bool is_sheet = format_ == ".png";
    options.duration = duration;
    options.frame_count =
        is_sheet ? sheet_frames_ : static_cast<int>(std::lround(duration * rate_));
    if (duration == 0 || options.frame_count == 0) options.frame_count = 1;
    // A sheet shows the end too, unless that is the start again.
    options.interval =
        is_sheet ? duration / std::max(options.frame_count - (repeats ? 0 : 1), 1) : 1 / rate_;
    const double pixels = (source_.file.empty() ? 1.0 : 2.0) * options.frame_count *
                          options.size.width * options.size.height;
    if (options.frame_count > most_frames ||
        pixels > (is_sheet ? most_sheet_pixels : most_pixels)) {
      fail_usage(fmt::format("{} frames of {}x{} are too much for a preview; lower --size or {}",
                             options.frame_count, options.size.width, options.size.height,
                             is_sheet ? "--frames" : "--duration or --rate"));
    }
  }

  void choose_camera(FilmOptions& options, const Asset& asset, Stage& stage) const {
    if (!has_character(stage)) {
      // Sprites face +Z. Their motion, like an effect's, is the very thing that following would
      // hide.
      if (view_.empty() && stage.world().pool<Sprite>().size() > 0) options.viewpoint = {};
      if (options.tracking == Tracking::automatic) options.tracking = Tracking::fixed;
    }
    const Model* model =
        stage.actors().empty() ? nullptr : model_of(stage.world(), stage.actors().front().entity);
    if (model != nullptr && asset.kind() != Scene::asset_kind &&
        view_.find(',') == std::string::npos)
      options.viewpoint.yaw += facing_of(*model);
    // Otherwise the character would snap back each time that the animation loops.
    const Result<Clip> clip = Clip::from(asset);
    if (clip && clip->has_root_motion() && stage.repeats() && format_ != ".png" &&
        camera_ == "auto") {
      options.tracking = Tracking::follow;
    }
  }

  /// Marks the clip's contacts, and gives the film of its source if there is to be one.
  std::optional<Film> compare_with_source(const Asset& asset, Stage& stage,
                                          FilmOptions& options) const {
    if (!contacts_ && source_.file.empty()) return std::nullopt;
    if (asset.kind() != Clip::asset_kind)
      fail_usage("--source and --contacts need a skeletal clip");
    const Clip clip = take(Clip::from(asset));
    const std::optional<Gait> gait =
        gait_of(*model_of(stage.world(), stage.actors().front().entity), clip);
    if (gait) options.contacts = gait->contacts;
    if (!gait && contacts_) log_warning("no contacts are shown: they need a humanoid's whole pose");
    if (source_.file.empty()) return std::nullopt;

    const Clip source = bake_source_clip(source_, clip);
    FilmOptions theirs = options;
    theirs.model = take(Model::from(*source.owner()));
    const std::optional<Gait> their_gait = gait_of(*theirs.model, source);
    theirs.contacts = their_gait ? their_gait->contacts : std::vector<FootContact>();
    if (gait && their_gait) {  // Both face one way, at one size.
      const float scale = gait->leg_length / their_gait->leg_length;
      theirs.placement = {{}, inverse(gait->frame) * their_gait->frame, {scale, scale, scale}};
    }
    return Film(source, std::move(theirs));
  }

  std::string shoot(const Asset& asset, FilmOptions options) const {
    const auto stage = take(Stage::make(asset, options.model));
    choose_camera(options, asset, *stage);
    if (!duration_ && (asset.kind() == Scene::asset_kind || asset.kind() == Sequence::asset_kind)) {
      stage->find_ending();
    }
    const double whole = asset.kind() == Model::asset_kind
                             ? 0
                             : std::max(stage->duration() - (stage->repeats() ? 0 : start_), 0.0);
    if (!duration_ && whole == 0 && start_ > stage->duration() + time_epsilon) {
      log_warning(fmt::format("--start is past the end, at {:.4g} s", stage->duration()));
    }
    if (!duration_ && whole > longest_by_default) {
      log_warning(fmt::format("showing {:g} s of {:.4g}; choose others with --start and --duration",
                              longest_by_default, whole));
    }
    set_timing(options, duration_.value_or(std::min(whole, longest_by_default)),
               stage->repeats() && !duration_);

    const int count = options.frame_count;
    std::optional<Film> source = compare_with_source(asset, *stage, options);
    Film film(asset, options);
    const auto frame = [&](int number) {
      return source ? side_by_side(source->frame(number), film.frame(number)) : film.frame(number);
    };
    const Size size{options.size.width * (source ? 2 : 1), options.size.height};
    const Animation animation{size, count, rate_, [&](int number) {
                                Image image = frame(number);
                                show_progress("drawing", number + 1, count);
                                return image;
                              }};
    if (format_ == ".png") return encode_png(contact_sheet(count, size, animation.frame));
    if (format_ == ".webp") return encode_webp(animation, quality_);
    std::vector<Image> samples;
    for (int number = 0; number < count; number += count / 16 + 1) samples.push_back(frame(number));
    return encode_gif(animation, samples);
  }

  std::array<Subject, 7> subjects_{{
      {"--clip", "A clip, or anything else that plays", {}, {".gif", ".webp", ".png"}},
      {"--scene", "A scene, with its cues", Scene::asset_kind, {".gif", ".webp", ".png"}},
      {"--particles", "An effect", ParticleEffect::asset_kind, {".gif", ".webp", ".png"}},
      {"--trail", "A trail, led round a circle", Trail::asset_kind, {".gif", ".webp", ".png"}},
      {"--curve", "A curve, as a plot", Curve::asset_kind, {".svg"}},
      {"--blend",
       "A blend, as a plot or led through its range",
       Blend::asset_kind,
       {".svg", ".gif", ".webp", ".png"}},
      {"--spline",
       "A spline, as a plot or with a follower",
       Spline::asset_kind,
       {".svg", ".gif", ".webp", ".png"}},
  }};
  const Subject at_rest_{"a model", "", Model::asset_kind, {".png", ".gif", ".webp"}};
  Input input_;
  std::vector<std::string> hidden_, motion_paths_;
  std::string close_up_, output_, format_, model_, size_, view_, camera_ = "auto";
  std::optional<double> duration_;
  double start_ = 0, rate_ = 30;
  int sheet_frames_ = 12, quality_ = 85;
  SourceChoice source_;
  bool skeleton_ = false, no_guides_ = false, contacts_ = false;
};

}  // namespace

std::unique_ptr<Command> preview_command() { return std::make_unique<Preview>(); }

}  // namespace animkiln::cli
