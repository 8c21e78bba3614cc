#pragma once

#include <animkiln/bundle.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/world.h>

#include <string>
#include <vector>

#include "tests/support/near.h"

namespace animkiln::test {

/// Makes views from descriptions, each in a bundle of its own, and keeps the bundles alive.
class Assets {
 public:
  template <class View, class Desc>
  View make(const Desc& desc, const std::string& name = "it") {
    BundleBuilder builder;
    builder.add(name, encode(desc));
    return must(bundles_.emplace_back(must(builder.finish())).find<View>(name));
  }

 private:
  std::vector<Bundle> bundles_;
};

/// Why a description cannot go into a bundle; empty if it can.
template <class Desc>
doctest::String refusal(const Desc& desc) {
  BundleBuilder builder;
  builder.add("it", encode(desc));
  return builder.finish().error().message.c_str();
}

/// Updates a world, and gives its events' names, each followed by a space. `finished` ends in "!".
inline std::string play_for(World& world, double dt, int updates = 1) {
  std::string names;
  for (int update = 0; update < updates; ++update) {
    world.update(dt);
    for (const Event& event : world.events()) {
      names.append(event.name).append(event.type == EventType::finished ? "! " : " ");
    }
  }
  return names;
}

}  // namespace animkiln::test
