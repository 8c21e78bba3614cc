#include "importers/io/isolated.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <stdexcept>

namespace animkiln::importers {
namespace {

constexpr Bounds tight{.cpu_seconds = 1, .memory_bytes = std::size_t{64} << 20};

doctest::String failure(const std::function<std::string()>& work) {
  return run_isolated(tight, work).error().message.c_str();
}

TEST_CASE("isolated: a reply comes back whole, and so does an exception's message") {
  const std::string large = std::string(1 << 20, 'x') + "end";
  const Result<std::string> reply = run_isolated(tight, [&] { return std::string(large); });
  CHECK((reply.ok() && *reply == large));
  CHECK(failure([]() -> std::string { throw std::runtime_error("bad token"); }) == "bad token");
}

#ifndef _WIN32
TEST_CASE("isolated: a crash, a hang and a hunger for memory each end in an error") {
  CHECK(failure([]() -> std::string { std::abort(); }) == doctest::Contains("crashed"));
  CHECK(failure([]() -> std::string { std::_Exit(0); }) == doctest::Contains("crashed"));
  CHECK(failure([] {
          for (volatile bool forever = true; forever;) continue;
          return std::string();
        }) == doctest::Contains("hung"));
#ifdef __linux__
  CHECK_FALSE(run_isolated(tight, [] {
                return std::string(std::size_t{256} << 20, 'x').substr(0, 1);
              }).ok());
#endif
}
#endif

}  // namespace
}  // namespace animkiln::importers
