#pragma once

namespace animkiln::detail {

/// Marks an entity, within one update, whose sequence has steps that start or end in it. The tween
/// and follower systems pass it over, and the sequence advances them from one step to the next.
struct Paced {};

}  // namespace animkiln::detail
