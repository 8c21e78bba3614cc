#pragma once

#include <vector>

#include "importers/fbx/keys.h"

namespace animkiln::importers::fbx {

/// The part of the file's timeline that a take covers.
struct TickSpan {
  double start = 0, stop = 0;
  double ticks_per_second = 1;

  double seconds_at(double tick) const { return (tick - start) / ticks_per_second; }
};

/// A number over one take, in seconds from its start. Extrapolation is laid out as plain pieces,
/// so values, corners and jumps all come from one list and agree to the bit.
class Curve {
 public:
  Curve() = default;
  explicit Curve(double constant) : constant_(constant) {}
  /// `keys` has at least one.
  Curve(const Keys& keys, const TickSpan& take, Document& document);

  double at(double time) const;
  bool is_constant() const { return pieces_.empty(); }

  /// These append in rising order, and may go outside the take.
  void append_corners(std::vector<double>& times) const;
  /// A jump by a multiple of `period` is none; 0 means that there is no period.
  void append_jumps(std::vector<double>& times, double period) const;

 private:
  /// A Bézier segment that lasts until the next one starts.
  struct Piece {
    double start = 0;
    float from = 0, to = 0;
    float out = 0, in = 0;  ///< The handles' heights above `from` and `to`.
    float out_weight = 1.0F / 3, in_weight = 1.0F / 3;
  };

  /// A key that the curve leaves by a jump. Its own value shows for an instant.
  struct Instant {
    double start = 0, end = 0;
    float value = 0;
  };

  class Layout;

  double on_pieces(double time) const;

  double constant_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Instant> instants_;
};

}  // namespace animkiln::importers::fbx
