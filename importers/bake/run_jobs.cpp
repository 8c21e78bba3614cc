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

using Lock = std::unique_lock<std::mutex>;

/// Does some work without the lock, and returns what it threw.
template <class Work>
std::exception_ptr attempt(Lock& lock, const Work& work) {
  std::exception_ptr thrown;
  lock.unlock();
  try {
    work();
  } catch (...) {
    thrown = std::current_exception();
  }
  lock.lock();
  return thrown;
}

class JobQueue {
 public:
  JobQueue(std::span<const double> sizes, double budget, const Job& job)
      : sizes_(sizes), job_(job), order_(sizes.size()), free_(budget) {
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  }

  void work() {
    Lock lock(mutex_);
    while (jobs_left() || running_ > 0) {
      if (jobs_left() && (running_ == 0 || sizes_[order_[next_]] <= free_)) {
        run_next_job(lock);
      } else {
        help_or_wait(lock);
      }
    }
  }

  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// The tasks of one call of `share`.
  struct Offer {
    const IndexedTask& task;
    std::size_t count;
    std::size_t started = 0;
    std::size_t ended = 0;
    std::exception_ptr failure;
  };

  bool jobs_left() const { return !failure_ && next_ < order_.size(); }

  void run_next_job(Lock& lock) {
    const std::size_t index = order_[next_++];
    free_ -= sizes_[index];
    ++running_;
    const std::exception_ptr thrown = attempt(lock, [&] {
      job_(index, [this](std::size_t count, const IndexedTask& task) { share(count, task); });
    });
    if (thrown) failure_ = thrown;
    free_ += sizes_[index];
    --running_;
    changed_.notify_all();
  }

  void share(std::size_t count, const IndexedTask& task) {
    if (count < 2) return one_by_one(count, task);
    Offer offer{task, count};
    Lock lock(mutex_);
    offers_.push_back(&offer);
    changed_.notify_all();
    while (offer.started < count) run_next_task(lock, offer);
    while (offer.ended < count) help_or_wait(lock);
    if (offer.failure) std::rethrow_exception(offer.failure);
  }

  void help_or_wait(Lock& lock) {
    if (offers_.empty()) return changed_.wait(lock);
    run_next_task(lock, *offers_.front());
  }

  void run_next_task(Lock& lock, Offer& offer) {
    const std::size_t index = offer.started++;
    if (offer.started == offer.count) std::erase(offers_, &offer);
    const std::exception_ptr thrown = attempt(lock, [&] { offer.task(index); });
    if (thrown) offer.failure = thrown;
    if (++offer.ended == offer.count) changed_.notify_all();
  }

  std::span<const double> sizes_;
  const Job& job_;
  std::vector<std::size_t> order_;
  double free_;
  std::size_t next_ = 0;
  std::size_t running_ = 0;
  std::vector<Offer*> offers_;  ///< Those with tasks that have not started, the oldest first.
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

void run_jobs(std::span<const double> sizes, double budget, std::size_t threads, const Job& job) {
  if (sizes.empty()) return;
  const std::size_t cores = std::thread::hardware_concurrency();
  // Threads beyond the jobs only help, which is of no use without a core.
  threads = threads == 0 ? cores : std::min(threads, std::max(cores, sizes.size()));
  JobQueue queue(sizes, budget, job);
  std::vector<std::thread> workers;
  for (std::size_t count = 1; count < threads; ++count) {
    try {
      workers.emplace_back([&] { queue.work(); });
    } catch (const std::system_error&) {
      break;  // The threads that did start do the work.
    }
  }
  queue.work();
  for (std::thread& worker : workers) worker.join();
  queue.pass_on_failure();
}

}  // namespace animkiln::importers
