#include "importers/bake/run_jobs.h"

#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace animkiln::importers {

TEST_CASE("run jobs: the largest starts first") {
  std::vector<std::size_t> order;
  run_jobs(std::vector<double>{1, 30, 2}, 10, 1,
           [&](std::size_t index) { order.push_back(index); });
  CHECK(order == std::vector<std::size_t>{1, 2, 0});
}

TEST_CASE("run jobs: threads run each once, and stay within the budget") {
  const std::vector<double> sizes(200, 4);
  std::vector<int> runs(sizes.size());
  std::atomic<int> running;
  std::atomic<bool> crowded;
  run_jobs(sizes, 10, 6, [&](std::size_t index) {
    if (++running > 2) crowded = true;
    std::this_thread::yield();
    ++runs[index];
    --running;
  });
  CHECK(!crowded);
  CHECK(runs == std::vector<int>(sizes.size(), 1));
}

TEST_CASE("run jobs: a job's exception reaches the caller") {
  const auto job = [](std::size_t index) {
    if (index == 3) throw std::length_error("too long");
  };
  CHECK_THROWS_AS(run_jobs(std::vector<double>(9, 1), 10, 4, job), std::length_error);
}

}  // namespace animkiln::importers
