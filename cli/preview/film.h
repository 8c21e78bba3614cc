#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/inspect/gait.h"
#include "cli/preview/raster/image.h"
#include "samples/viewer/stage/draw.h"
#include "samples/viewer/stage/framing.h"
#include "samples/viewer/stage/stage.h"

namespace animkiln::preview {

struct FilmOptions {
  std::optional<Model> model;
  Size size{640, 480};
  Viewpoint viewpoint{-35, 14};
  Tracking tracking = Tracking::automatic;
  DrawOptions draw;
  double start = 0;     ///< Of the first frame, in seconds.
  double interval = 0;  ///< Between frames.
  int frame_count = 1;
  double duration = 0;                     ///< What the time line spans, from the start.
  Transform placement;                     ///< Of the character.
  std::vector<cli::FootContact> contacts;  ///< Of the clip, to mark on the feet and the time line.
  /// Joints or humanoid roles, of the first character that has them.
  std::string close_up;
  std::vector<std::string> motion_paths;
};

/// Evenly spaced pictures of one asset as it plays. Making one plays it through once, to place the
/// camera and learn its events.
class Film {
 public:
  Film(const Asset& subject, FilmOptions options);

  /// With its captions. Going back to an earlier frame plays everything again.
  Image frame(int number);
  const Camera& camera(int number) const { return shots_[number].camera; }

 private:
  double time_of(int number) const { return options_.start + number * options_.interval; }
  /// Gives notes on the parameters that it has moved.
  std::vector<std::string> play_to(double time);
  std::pair<Entity, std::size_t> find_joint(const std::string& name) const;
  void move_in_close();
  void trace_motion_paths();
  void draw_motion_paths(Drawing& drawing, double time) const;
  Drawing draw_frame(int number, const Camera& camera);
  bool is_down(const cli::FootContact& contact, double time) const;
  void mark_contacts(Drawing& drawing, double time) const;
  void add_contact_bars(Image& image, int x, int y, Size size) const;
  void add_captions(Image& image, int number, const std::vector<std::string>& notes) const;

  Asset subject_;
  FilmOptions options_;
  std::unique_ptr<Stage> stage_;
  std::vector<Shot> shots_;
  std::vector<Mark> marks_;
  std::vector<std::vector<Vec3>> motion_paths_;  ///< A point for each of the subject's frames.
  double rate_ = 30;                             ///< Of those frames.
  double period_ = HUGE_VAL;                     ///< Of a clip that loops.
};

/// Two pictures of one height, as one.
Image side_by_side(const Image& left, const Image& right);

/// How many pictures stand in each row of a contact sheet.
int sheet_columns(int picture_count);
/// Pictures of one size in rows, `sheet_gap` pixels apart and from the edge.
Image contact_sheet(int picture_count, Size size, const std::function<Image(int)>& picture);
inline constexpr int sheet_gap = 2;

}  // namespace animkiln::preview
