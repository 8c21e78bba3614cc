#pragma once

#include <animkiln/matcher.h>

#include <span>

#include "importers/motion/body.h"

namespace animkiln::importers {

/// Whether one of a matcher's patterns names a clip. None names a mirrored copy.
bool is_matched(std::span<const std::string> patterns, std::string_view clip);

/// Appends a clip's frames, without tags, and raises `contact_height` to hold its contacts.
void add_take(const source::Model& model, const Body& body, const source::Clip& clip,
              MatcherDesc& matcher);

}  // namespace animkiln::importers
