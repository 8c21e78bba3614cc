// The public headers must compile after <windows.h>, which defines these macros.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
// NOLINTEND(readability-identifier-naming)

#include <animkiln/animkiln.h>

TEST_CASE("headers: the macros of Windows leave them whole") {
  const animkiln::Between<float> size(1, 2);
  CHECK(size.min == 1);
  CHECK(size.max == 2);
}
