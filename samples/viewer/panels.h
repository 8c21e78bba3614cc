#pragma once

#include "orbit.h"
#include "session.h"

namespace viewer {

/// The list of assets, the transport and the inspector.
class Panels {
 public:
  void show(Session& session, Orbit& orbit);

  bool skeleton = false;
  bool guides = true;

 private:
  void asset_list(Session& session, Orbit& orbit);
  void transport(Session& session, Orbit& orbit);

  char filter_[64] = {};
  float span_ = 0;
};

}  // namespace viewer
