#include "importers/bake/run_jobs.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <system_error>
#include <thread>
#include <vector>

namespace animkiln::importers {
namespace {

class JobQueue {
 public:
  JobQueue(std::span<const double> sizes, double budget)
      : sizes_(sizes), order_(sizes.size()), free_(budget) {
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  }

  void work(const std::function<void(std::size_t)>& job) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock,
                    [&] { return over() || running_ == 0 || sizes_[order_[next_]] <= free_; });
      if (over()) return;
      const std::size_t index = order_[next_++];
      free_ -= sizes_[index];
      ++running_;
      lock.unlock();
      const std::exception_ptr thrown = attempt(job, index);
      lock.lock();
      if (thrown) failure_ = thrown;
      free_ += sizes_[index];
      --running_;
      changed_.notify_all();
    }
  }

  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool over() const { return failure_ || next_ == order_.size(); }

  static std::exception_ptr attempt(const std::function<void(std::size_t)>& job,
                                    std::size_t index) {
    try {
      job(index);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  std::span<const double> sizes_;
  std::vector<std::size_t> order_;
  double free_;
  std::size_t next_ = 0;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

void run_jobs(std::span<const double> sizes, double budget, std::size_t threads,
              const std::function<void(std::size_t index)>& job) {
  if (threads == 0) threads = std::thread::hardware_concurrency();
  JobQueue queue(sizes, budget);
  std::vector<std::thread> workers;
  for (std::size_t count = 1; count < std::min(threads, sizes.size()); ++count) {
    try {
      workers.emplace_back([&] { queue.work(job); });
    } catch (const std::system_error&) {
      break;  // The threads that did start do the work.
    }
  }
  queue.work(job);
  for (std::thread& worker : workers) worker.join();
  queue.pass_on_failure();
}

}  // namespace animkiln::importers
