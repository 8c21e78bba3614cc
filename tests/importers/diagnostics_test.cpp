#include "importers/diagnostics/diagnostics.h"

#include <doctest/doctest.h>

namespace animkiln::importers {
namespace {

TEST_CASE("diagnostics: the place comes first, and the advice last") {
  Diagnostics diagnostics;
  diagnostics.error("unknown-key", {"a.json", 3, 7}, "what", "how");
  diagnostics.warning("pop", {.file = "b.glb", .subject = "clip \"run\""}, "what", "");
  CHECK(diagnostics.error_count() == 1);
  CHECK(to_string(diagnostics.all()[0]).compare("a.json:3:7: error[unknown-key]: what\n  how") ==
        0);
  CHECK(to_string(diagnostics.all()[1]).compare("b.glb:clip \"run\": warning[pop]: what") == 0);
}

}  // namespace
}  // namespace animkiln::importers
