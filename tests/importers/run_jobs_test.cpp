#include "importers/bake/run_jobs.h"

#include <doctest/doctest.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

namespace animkiln::importers {

TEST_CASE("run jobs: the largest starts first") {
  std::vector<std::size_t> order;
  run_jobs(std::vector<double>{1, 30, 2}, 10, 1,
           [&](std::size_t index, const ForEach& /*share*/) { order.push_back(index); });
  CHECK(order == std::vector<std::size_t>{1, 2, 0});
}

TEST_CASE("run jobs: threads run each once, and stay within the budget") {
  const std::vector<double> sizes(200, 4);
  std::vector<int> runs(sizes.size());
  std::atomic<int> running;
  std::atomic<bool> crowded;
  run_jobs(sizes, 10, 6, [&](std::size_t index, const ForEach& /*share*/) {
    if (++running > 2) crowded = true;
    std::this_thread::yield();
    ++runs[index];
    --running;
  });
  CHECK(!crowded);
  CHECK(runs == std::vector<int>(sizes.size(), 1));
}

TEST_CASE("run jobs: a job's exception reaches the caller") {
  const auto job = [](std::size_t index, const ForEach& /*share*/) {
    if (index == 3) throw std::length_error("too long");
  };
  CHECK_THROWS_AS(run_jobs(std::vector<double>(9, 1), 10, 4, job), std::length_error);
}

TEST_CASE("run jobs: shared tasks run once each, however they nest") {
  constexpr std::size_t width = 7;
  std::vector<int> runs(width * width * width);
  std::vector<int> done_at_return(width);
  run_jobs(std::vector<double>(width, 6), 10, 4, [&](std::size_t job, const ForEach& share) {
    const std::span<int> own = std::span(runs).subspan(job * width * width, width * width);
    share(width, [&](std::size_t outer) {
      share(width, [&](std::size_t inner) {
        std::this_thread::yield();
        ++own[outer * width + inner];
      });
    });
    done_at_return[job] = std::accumulate(own.begin(), own.end(), 0);
  });
  CHECK(runs == std::vector<int>(runs.size(), 1));
  CHECK(done_at_return == std::vector<int>(width, width * width));
}

TEST_CASE("run jobs: a thread without a job takes up shared tasks") {
  // The budget lets one job run at a time, and neither task can end until both have begun.
  std::atomic<int> met;
  run_jobs(std::vector<double>(2, 6), 10, 2, [&](std::size_t /*job*/, const ForEach& share) {
    std::latch both(2);
    share(2, [&](std::size_t /*task*/) {
      both.arrive_and_wait();
      ++met;
    });
  });
  CHECK(met == 4);
}

TEST_CASE("run jobs: a shared task's exception reaches the caller") {
  const auto job = [](std::size_t /*job*/, const ForEach& share) {
    share(9, [](std::size_t task) {
      if (task == 5) throw std::length_error("too long");
    });
  };
  CHECK_THROWS_AS(run_jobs(std::vector<double>(3, 6), 10, 3, job), std::length_error);
}

}  // namespace animkiln::importers
