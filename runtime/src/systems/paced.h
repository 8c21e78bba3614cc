#pragma once

namespace animkiln::detail {

/// Marks an entity, within one update, that the `Pacer` advances: its sequence has steps that start
/// or end in that update, or root motion shares its transform with a tween or a follower. The tween
/// and follower systems pass it over.
struct Paced {};

}  // namespace animkiln::detail
