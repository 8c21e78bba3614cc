#pragma once

#include <animkiln/bundle.h>

namespace animkiln::test {

/// What a re-export changes.
struct Edition {
  double walk_seconds = 1;
  bool extra_joint = false;
  bool playables = true;  ///< Without them, only the model and its scene are left.
};

/// A bundle with every kind of asset that plays. Its scene "party" uses them all and goes on for
/// ever; its scene "shot" flies at the role "foe" and goes away.
Bundle everything(const Edition& edition = {});

}  // namespace animkiln::test
