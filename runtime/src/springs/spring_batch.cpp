#include "runtime/src/springs/spring_batch.h"

#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/springs/spring_batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using SpringTag = hn::CappedTag<float, spring_lanes>;
using Real = hn::Vec<SpringTag>;
using Point = Vec3Lanes<Real>;
using Turn = QuatLanes<Real>;
using Layout = SpringLayout;

constexpr float step_time = 1.0F / 60;

HWY_INLINE Real all(float value) { return splat<Real>(value); }
HWY_INLINE Point minus(const Point& a, const Point& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real inner(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Point outer(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Real size_of(const Point& v) {
  return hn::Sqrt(inner(v, v) + all(least_squared_length));
}
HWY_INLINE Point along(const Point& from, const Point& to, Real share) {
  return add(from, times(minus(to, from), share));
}
HWY_INLINE Point at_distance(const Point& from, const Point& toward, Real distance) {
  return along(from, toward, distance / size_of(minus(toward, from)));
}
HWY_INLINE Point turned(const Turn& q, const Point& v) {
  const Point axis{q.x, q.y, q.z};
  const Point twice = times(outer(axis, v), all(2));
  return add(add(v, times(twice, q.w)), outer(axis, twice));
}

/// One vector's worth of a batch's lanes.
class SpringLanes {
 public:
  SpringLanes(const SpringRig& rig, SpringRow* rows, std::size_t lane)
      : rig_(rig), layout_(rig), rows_(rows), lane_(lane) {}

  HWY_INLINE Real load(const SpringRow& row) const { return hn::LoadU(SpringTag(), &row[lane_]); }

  void carry_over() const {
    for (std::size_t i = 0; i < rig_.bones.size(); ++i)
      carry(Layout::kept_bone(i), Layout::kept_for_bone, rig_.bones[i].space);
    for (std::size_t i = 0; i < rig_.colliders.size(); ++i)
      carry(layout_.kept_collider(i), Layout::kept_for_collider, rig_.colliders[i].space);
  }

  /// Where `active` is above 0, keeps the step, or else shows that share of it.
  HWY_NOINLINE void step(Real when, Real active, bool keeps) const {
    for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
      const SpringBone& bone = rig_.bones[i];
      const std::size_t kept = Layout::kept_bone(i);
      const Placed placed = place(i, when);
      const Real length = size_of(placed.span);
      const Point tail = point(kept + Layout::tail);
      const Point previous = point(kept + Layout::previous);
      const Point gravity = transform(
          layout_.world_axes, {all(bone.gravity.x), all(bone.gravity.y), all(bone.gravity.z)});
      const Point force = add(times(placed.span, all(bone.stiffness) / length), gravity);
      Point next = add(add(tail, times(minus(tail, previous), all(1 - bone.drag))),
                       times(force, all(step_time)));
      next = at_distance(placed.head, next, length);
      for (const std::size_t collider :
           rig_.collider_lists.subspan(bone.first_collider, bone.collider_count))
        next = collide(collider, when, bone.radius, placed.head, length, next);
      swing(i, placed, next);
      const auto is_active = active > all(0);
      if (keeps) {
        store(kept + Layout::previous, choose(is_active, tail, previous));
        store(kept + Layout::tail, choose(is_active, next, tail));
      } else {
        store(kept + Layout::shown,
              choose(is_active, along(tail, next, active), point(kept + Layout::shown)));
      }
    }
  }

  /// Where `provisional` is 0.
  void show_tails(Real provisional) const {
    for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
      const std::size_t kept = Layout::kept_bone(i);
      store(kept + Layout::shown,
            choose(provisional == all(0), point(kept + Layout::tail), point(kept + Layout::shown)));
    }
  }

  void finish() const {
    for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
      const std::size_t kept = Layout::kept_bone(i);
      store(kept + Layout::last_head, point(layout_.bone(i) + Layout::head));
      store(kept + Layout::last_tip, point(layout_.bone(i) + Layout::tip));
      swing(i, place(i, all(1)), point(kept + Layout::shown));
    }
    for (std::size_t i = 0; i < rig_.colliders.size(); ++i) keep_collider(i);
  }

 private:
  /// A bone as animated, after the bones above it have swung.
  struct Placed {
    Point head;
    Point span;
    Turn above;
  };

  HWY_INLINE Point point(std::size_t row) const {
    return {load(rows_[row]), load(rows_[row + 1]), load(rows_[row + 2])};
  }
  HWY_INLINE void store(std::size_t row, Real value) const {
    hn::StoreU(value, SpringTag(), &rows_[row][lane_]);
  }
  HWY_INLINE void store(std::size_t row, const Point& value) const {
    store(row, value.x);
    store(row + 1, value.y);
    store(row + 2, value.z);
  }
  HWY_INLINE Point transform(std::size_t matrix, const Point& p) const {
    return {inner(point(matrix), p) + load(rows_[matrix + 3]),
            inner(point(matrix + 4), p) + load(rows_[matrix + 7]),
            inner(point(matrix + 8), p) + load(rows_[matrix + 11])};
  }
  HWY_NOINLINE void carry(std::size_t first, std::size_t count, std::size_t space) const {
    for (std::size_t row = first; row < first + count; row += 3)
      store(row, transform(layout_.space(space), point(row)));
  }
  HWY_INLINE void keep_collider(std::size_t i) const {
    for (const std::size_t end : {0, 3})
      store(layout_.kept_collider(i) + end, point(layout_.collider(i) + end));
  }
  HWY_INLINE Point animated_head(std::size_t i, Real when) const {
    return along(point(Layout::kept_bone(i) + Layout::last_head),
                 point(layout_.bone(i) + Layout::head), when);
  }

  HWY_NOINLINE Placed place(std::size_t i, Real when) const {
    const Point head = animated_head(i, when);
    const Point now =
        minus(point(layout_.bone(i) + Layout::tip), point(layout_.bone(i) + Layout::head));
    const Point tip = along(point(Layout::kept_bone(i) + Layout::last_tip),
                            point(layout_.bone(i) + Layout::tip), when);
    // A line between two poses cuts the corner, which would shorten the bone.
    const Point span = times(minus(tip, head), size_of(now) / size_of(minus(tip, head)));
    const std::size_t parent = rig_.bones[i].parent;
    if (parent == no_spring) return {head, span, identity<Real>()};
    const std::size_t row = layout_.bone(parent);
    const Point axis = point(row + Layout::turn);
    const Turn above{axis.x, axis.y, axis.z, load(rows_[row + Layout::turn + 3])};
    return {add(point(row + Layout::moved_head),
                turned(above, minus(head, animated_head(parent, when)))),
            turned(above, span), above};
  }

  /// By the shortest arc. A bone that is quite reversed has none, and points where it last did.
  HWY_NOINLINE void swing(std::size_t i, const Placed& placed, const Point& tail) const {
    Point to = minus(tail, placed.head);
    to = choose(inner(placed.span, to) > size_of(placed.span) * size_of(to) * all(-0.999998F), to,
                minus(point(Layout::kept_bone(i) + Layout::previous), placed.head));
    const Real lengths = size_of(placed.span) * size_of(to);
    const Point axis = times(outer(placed.span, to), all(1) / lengths);
    const Real w = all(1) + inner(placed.span, to) / lengths;
    const Turn arc = choose(hn::And(w > all(1e-6F), lengths > all(1e-12F)),
                            with_length(Turn{axis.x, axis.y, axis.z, w}, all(1)), identity<Real>());
    const Turn total = multiply(arc, placed.above);
    const std::size_t row = layout_.bone(i);
    store(row + Layout::moved_head, placed.head);
    store(row + Layout::turn, Point{total.x, total.y, total.z});
    store(row + Layout::turn + 3, total.w);
  }

  HWY_INLINE Point collide(std::size_t i, Real when, float hit_radius, const Point& head,
                           Real length, const Point& tail) const {
    using Shape = SpringCollider::Shape;
    const SpringCollider& collider = rig_.colliders[i];
    const std::size_t kept = layout_.kept_collider(i);
    const std::size_t row = layout_.collider(i);
    const Point a = along(point(kept), point(row), when);
    const Point axis = minus(along(point(kept + 3), point(row + 3), when), a);
    Point out = axis;
    Real size = size_of(axis);
    Real depth = all(hit_radius) - inner(minus(tail, a), axis) / size;
    if (collider.shape != Shape::plane) {
      const Real share =
          hn::Min(hn::Max(inner(minus(tail, a), axis) / (size * size), all(0)), all(1));
      out = minus(tail, add(a, times(axis, share)));
      size = size_of(out);
      const Real beyond = size - load(rows_[row + 6]);
      depth = all(hit_radius) + (collider.shape == Shape::capsule ? hn::Neg(beyond) : beyond);
      if (collider.shape == Shape::inside_capsule) size = hn::Neg(size);
    }
    const auto hits = depth > all(0);
    if (hn::AllFalse(SpringTag(), hits)) return tail;
    return choose(hits, at_distance(head, add(tail, times(out, depth / size)), length), tail);
  }

  const SpringRig& rig_;
  Layout layout_;
  SpringRow* rows_;
  std::size_t lane_;
};

void run_spring_lanes(const SpringRig& rig, const SpringSteps& steps, SpringRow* rows,
                      std::size_t lanes) {
  const SpringTag d;
  for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(d)) {
    const SpringLanes batch(rig, rows, lane);
    const Real count = batch.load(steps.count);
    const Real first = batch.load(steps.first);
    const Real spacing = batch.load(steps.spacing);
    const Real provisional = batch.load(steps.provisional);
    batch.carry_over();
    for (Real done = all(0); !hn::AllFalse(d, done < count); done = done + all(1))
      batch.step(first + spacing * done, count - done, true);
    batch.show_tails(provisional);
    if (!hn::AllFalse(d, provisional > all(0)))
      batch.step(first + spacing * count, provisional, false);
    batch.finish();
  }
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(run_spring_lanes);

}  // namespace

void run_springs(const SpringRig& rig, const SpringSteps& steps, SpringRow* rows,
                 std::size_t lanes) {
  HWY_DYNAMIC_DISPATCH(run_spring_lanes)(rig, steps, rows, lanes);
}

}  // namespace animkiln::detail
#endif
