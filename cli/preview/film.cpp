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

#include "cli/preview/raster/render.h"
#include "cli/shell/failure.h"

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
    const auto [low, high] = parameter_range(blend, i);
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
  stage_.reset();
}

Drawing Film::draw_frame(int number, const Camera& camera) {
  const double time = time_of(number);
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
  const std::string clock = fmt::format("{:.2f} s", now);
  image.write(margin, margin, subject_.name(), bright, scale);
  image.write(margin + span - text_width(clock) * scale, margin, clock, dim, scale);
  for (int row = 1; row <= static_cast<int>(notes.size()) && row * line < image.height() / 2;
       ++row) {
    image.write(margin, margin + row * line, notes[row - 1], dim, scale);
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
    const int width = text_width(mark.name) * scale;
    const int x = std::max(std::min(along(mark.time) - width / 2, span - width), 0);
    image.write(margin + x, bar - 3 * scale - static_cast<int>(shown.size()) * line, mark.name,
                event_color, scale);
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
