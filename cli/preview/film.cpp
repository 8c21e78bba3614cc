#include "cli/preview/film.h"

#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/matcher.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "cli/preview/close_up.h"
#include "cli/preview/raster/lettering.h"
#include "cli/preview/raster/render.h"
#include "cli/shell/failure.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::preview {
namespace {

constexpr int most_curves_shown = 4;
constexpr Rgb bright{226, 230, 238}, dim{150, 158, 174}, track{70, 76, 92},
    event_color{255, 196, 64};
constexpr Color left_color{0.1F, 0.75F, 0.25F}, right_color{0.95F, 0.15F, 0.2F};
constexpr double event_shown = 0.25, steadying_time = 0.75;

/// Leads a blend's parameters once through their ranges: to and fro, or round a circle.
/// Gives their values as notes.
std::vector<std::string> tour(Stage& stage, const Blend& blend, double share) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < blend.parameter_count(); ++i) {
    const auto [low, high] = blend.range(i);
    const auto turns = static_cast<float>(share - 0.25 * static_cast<double>(i));
    const float value = lerp(low, high, 0.5F - 0.5F * std::cos(2 * pi * turns));
    stage.world().get<Animator>(stage.actors().front().entity).set(blend.parameter(i), value);
    notes.push_back(fmt::format("{} {:.2f}", blend.parameter(i), value));
  }
  return notes;
}

/// Has a matcher's character start, turn, speed up, turn back and stop.
void steer(Stage& stage, const Matcher& matcher, float top_speed, double share) {
  constexpr Vec2 commands[] = {{0, 0.3F}, {0.3F, 0}, {0.7F, 0}, {-0.7F, 0}, {0, 0}};
  constexpr double count = std::size(commands);
  const Vec2 velocity =
      commands[static_cast<std::size_t>(std::clamp(share * count, 0.0, count - 1))] * top_speed;
  auto& animator = stage.world().get<Animator>(stage.actors().front().entity);
  if (matcher.parameter(0).empty()) return;
  animator.set(matcher.parameter(0), velocity.x);
  animator.set(matcher.parameter(1), velocity.y);
}

}  // namespace

Film::Film(const Asset& subject, FilmOptions options)
    : subject_(subject), options_(std::move(options)) {
  const Result<Clip> clip = Clip::from(subject);
  if (clip && clip->loop() == LoopMode::loop && clip->duration() > 0) period_ = clip->duration();
  if (clip && clip->rate() > 0) rate_ = clip->rate();
  const Camera lens(options_.size, options_.viewpoint);
  Framing framing(lens);
  for (int number = 0; number < options_.frame_count; ++number)
    framing.add(draw_frame(number, lens));
  shots_ = framing.shots(options_.tracking,
                         static_cast<int>(steadying_time / std::max(options_.interval, 1e-3)) + 1);
  stage_->advance_to(options_.start + options_.duration);
  marks_ = std::move(stage_->marks());
  std::erase_if(marks_, [&](const Mark& mark) {
    return mark.type != EventType::event || mark.time < options_.start - time_epsilon;
  });
  if (!options_.close_up.empty()) move_in_close();
  if (!options_.motion_paths.empty()) trace_motion_paths();
  stage_.reset();
}

std::pair<Entity, std::size_t> Film::find_joint(const std::string& name) const {
  std::vector<std::string_view> known;
  for (const Actor& actor : stage_->actors()) {
    const Model* model = model_of(stage_->world(), actor.entity);
    if (model == nullptr) continue;
    if (const auto joint = model->find_joint(name)) return {actor.entity, *joint};
    for (const auto& [role, joint] : cli::roles_of(*model)) {
      if (role == name) return {actor.entity, joint};
    }
    for (std::size_t i = 0; i < model->joint_count(); ++i) known.push_back(model->joint_name(i));
  }
  cli::fail(subject_
                .error(fmt::format("has no character with a joint \"{}\"; {}", name,
                                   detail::suggest_names(name, known)))
                .message);
}

void Film::move_in_close() {
  stage_.reset();
  play_to(time_of(0));
  World& world = stage_->world();
  const auto [entity, joint] = find_joint(options_.close_up);
  const CloseUp close_up(world, entity, joint,
                         shown_meshes(*model_of(world, entity), options_.draw.hides));
  for (int number = 0; number < options_.frame_count; ++number) {
    play_to(time_of(number));
    Camera& camera = shots_[number].camera;
    camera.eye =
        world.alive(entity) ? close_up.eye(world, entity, camera) : shots_[number - 1].camera.eye;
  }
}

void Film::trace_motion_paths() {
  stage_.reset();
  play_to(options_.start);
  const World& world = stage_->world();
  std::vector<std::pair<Entity, std::size_t>> joints;
  joints.reserve(options_.motion_paths.size());
  for (const std::string& name : options_.motion_paths) joints.push_back(find_joint(name));
  motion_paths_.resize(joints.size());
  for (int frame = 0; frame <= options_.duration * rate_ + 1e-3; ++frame) {
    play_to(options_.start + frame / rate_);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const auto [entity, joint] = joints[i];
      if (world.alive(entity))
        motion_paths_[i].push_back(
            (world_matrix(world, entity) * joint_matrices(world, entity)[joint]).position());
    }
  }
}

/// The spacing of the dots shows the speed. What is yet to come is faint.
void Film::draw_motion_paths(Drawing& drawing, double time) const {
  constexpr Color colors[] = {{0.1F, 0.8F, 1}, {1, 0.25F, 0.7F}, {0.6F, 1, 0.1F}, {1, 0.6F, 0.05F}};
  const auto now = static_cast<std::size_t>(std::lround((time - options_.start) * rate_));
  for (std::size_t i = 0; i < motion_paths_.size(); ++i) {
    const std::vector<Vec3>& path = motion_paths_[i];
    Color color = colors[i % std::size(colors)];
    if (now < path.size() && options_.draw.guides)
      drawing.labels.push_back({path[now], options_.motion_paths[i], to_srgb(color)});
    for (std::size_t frame = 0; frame < path.size(); ++frame) {
      if (frame > now) color.a = 0.35F;
      if (frame > 0) drawing.lines.push_back({path[frame - 1], path[frame], color, 1.2F, false});
      drawing.dots.push_back({path[frame], color, frame == now ? 3.5F : 1.5F, false, false});
    }
  }
}

std::vector<std::string> Film::play_to(double time) {
  if (!stage_ || stage_->time() > time + time_epsilon) {
    stage_ = cli::take(Stage::make(subject_, options_.model));
    if (options_.placement != Transform{}) {
      stage_->world().get<Transform>(stage_->actors().front().entity) = options_.placement;
    }
  }
  std::vector<std::string> parameters;
  if (const Result<Blend> blend = Blend::from(subject_)) {
    do {
      const double next = std::min(stage_->time() + 1.0 / 60, time);
      parameters =
          tour(*stage_, *blend, (next - options_.start) / std::max(options_.duration, 1e-3));
      stage_->advance_to(next);
    } while (stage_->time() < time - time_epsilon);
    // At the very start no time has passed, and the pose has yet to follow the parameters.
    if (stage_->time() == 0) stage_->world().update(0);
  }
  if (const Result<Matcher> matcher = Matcher::from(subject_)) {
    const float top_speed = matcher->top_speed();
    while (stage_->time() < time - time_epsilon) {
      steer(*stage_, *matcher, top_speed, stage_->time() / (options_.start + options_.duration));
      stage_->advance_to(std::min(stage_->time() + 1.0 / 60, time));
    }
  }
  stage_->advance_to(time);
  return parameters;
}

Drawing Film::draw_frame(int number, const Camera& camera) {
  const double time = time_of(number);
  const std::vector<std::string> parameters = play_to(time);
  Drawing drawing = draw(*stage_, camera, options_.draw);
  drawing.notes.insert(drawing.notes.end(), parameters.begin(), parameters.end());
  for (const Actor& actor : stage_->actors()) {
    const auto* animator = stage_->world().find<Animator>(actor.entity);
    if (animator == nullptr) continue;
    const std::string owner = stage_->actors().size() > 1 ? actor.name + ": " : "";
    for (const std::string_view window : animator->windows())
      drawing.notes.push_back(fmt::format("{}[{}]", owner, window));
    const std::vector<CurveValue> curves = animator->curves();
    for (const auto& [name, value] : curves | std::views::take(most_curves_shown))
      drawing.notes.push_back(fmt::format("{}{} {:.2f}", owner, name, value));
  }
  mark_contacts(drawing, time);
  draw_motion_paths(drawing, time);
  return drawing;
}

bool Film::is_down(const cli::FootContact& contact, double time) const {
  const double since = std::fmod(time, period_) - contact.start + time_epsilon;
  return (since < 0 ? since + period_ : since) <= contact.end - contact.start + 2 * time_epsilon;
}

void Film::mark_contacts(Drawing& drawing, double time) const {
  for (const cli::FootContact& contact : options_.contacts) {
    if (!is_down(contact, time)) continue;
    const World& world = stage_->world();
    const Entity entity = stage_->actors().front().entity;
    const Matrix toe = world_matrix(world, entity) * joint_matrices(world, entity)[contact.joint];
    drawing.dots.push_back(
        {toe.position(), contact.left ? left_color : right_color, 6, true, false});
  }
}

/// The left foot's row lies over the right's.
void Film::add_contact_bars(Image& image, int x, int y, Size size) const {
  for (const cli::FootContact& contact : options_.contacts) {
    for (int column = 0; column < size.width; ++column) {
      if (!is_down(contact, options_.start + options_.duration * (column + 0.5) / size.width))
        continue;
      image.fill(x + column, contact.left ? y - size.height : y + size.height, {1, size.height},
                 to_srgb(contact.left ? left_color : right_color));
    }
  }
}

Image Film::frame(int number) {
  const auto& [camera, ground] = shots_[number];
  const Drawing drawing = draw_frame(number, camera);
  Image image = render(drawing, camera, ground);
  if (options_.draw.guides) add_captions(image, number, drawing.notes);
  return image;
}

void Film::add_captions(Image& image, int number, const std::vector<std::string>& notes) const {
  const int scale = std::max(std::min(image.width(), image.height()) / 360, 1);
  const int margin = 7 * scale, line = line_height * scale, span = image.width() - 2 * margin;
  const double now = time_of(number);
  std::string clock = fmt::format("{:.2f} s", now);
  if (subject_.kind() == Clip::asset_kind)
    clock = fmt::format("frame {}, {}", std::lround(std::fmod(now + time_epsilon, period_) * rate_),
                        clock);
  const int clock_row =
      text_width(subject_.name(), scale) + text_width(clock, scale) + margin > span ? 1 : 0;
  write_text(image, margin, margin, subject_.name(), bright, scale);
  write_text(image, margin + span - text_width(clock, scale), margin + clock_row * line, clock, dim,
             scale);
  for (int row = 1; row <= static_cast<int>(notes.size()) && row * line < image.height() / 2;
       ++row) {
    write_text(image, margin, margin + row * line, notes[row - 1], dim, scale);
  }

  const int bar = image.height() - margin;
  const auto along = [&](double time) {
    return static_cast<int>(
        span * std::clamp((time - options_.start) / std::max(options_.duration, 1e-9), 0.0, 1.0));
  };
  image.fill(margin, bar, {span, 2 * scale}, track);
  image.fill(margin, bar, {along(now), 2 * scale}, dim);
  add_contact_bars(image, margin, bar, {span, 2 * scale});
  std::vector<std::string_view> shown;
  for (const Mark& mark : marks_) {
    image.fill(margin + along(mark.time) - scale, bar - 3 * scale, {2 * scale, 7 * scale},
               event_color);
    const double age = now - mark.time + time_epsilon;
    if (age < 0 || age > std::max(event_shown, options_.interval) || shown.size() == 4) continue;
    if (std::find(shown.begin(), shown.end(), mark.name) != shown.end()) continue;
    shown.push_back(mark.name);
    const int width = text_width(mark.name, scale);
    const int x = std::max(std::min(along(mark.time) - width / 2, span - width), 0);
    write_text(image, margin + x, bar - 3 * scale - static_cast<int>(shown.size()) * line,
               mark.name, event_color, scale);
  }
}

Image side_by_side(const Image& left, const Image& right) {
  Image both({left.width() + right.width(), left.height()});
  both.paste(0, 0, left);
  both.paste(left.width(), 0, right);
  return both;
}

int sheet_columns(int picture_count) {
  if (picture_count <= 3) return picture_count;
  const int usual = static_cast<int>(std::ceil(std::sqrt(picture_count * 4.0 / 3) - 1e-9));
  for (const int columns : {usual, usual + 1, usual - 1}) {
    if (picture_count % columns == 0) return columns;
  }
  return usual;
}

Image contact_sheet(int picture_count, Size size, const std::function<Image(int)>& picture) {
  const int columns = sheet_columns(picture_count), rows = (picture_count + columns - 1) / columns;
  const Size pitch{size.width + sheet_gap, size.height + sheet_gap};
  Image sheet({columns * pitch.width + sheet_gap, rows * pitch.height + sheet_gap}, {12, 13, 17});
  for (int i = 0; i < picture_count; ++i) {
    sheet.paste(sheet_gap + i % columns * pitch.width, sheet_gap + i / columns * pitch.height,
                picture(i));
  }
  return sheet;
}

}  // namespace animkiln::preview
