#include <animkiln/tasks.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace animkiln {

class ThreadPool::Workers {
 public:
  explicit Workers(std::size_t count) {
    for (std::size_t worker = 1; worker < count; ++worker) {
      threads_.emplace_back([this, worker] { serve(worker); });
    }
  }

  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::size_t count() const { return threads_.size() + 1; }

  void run(std::size_t count, ParallelFor::Task task, void* data) {
    {
      const std::lock_guard lock(mutex_);
      job_ = {count, task, data};
      next_ = 0;
      open_ = true;
      ++round_;
    }
    wake_.notify_all();
    work(0);
    // A thread that has not woken by now is not waited for.
    {
      const std::lock_guard lock(mutex_);
      open_ = false;
    }
    while (helping_ != 0) std::this_thread::yield();
  }

 private:
  struct Job {
    std::size_t count = 0;
    ParallelFor::Task task = nullptr;
    void* data = nullptr;
  };

  void work(std::size_t worker) {
    for (std::size_t index = next_++; index < job_.count; index = next_++) {
      job_.task(job_.data, index, worker);
    }
  }

  void serve(std::size_t worker) {
    std::size_t seen = 0;
    while (true) {
      // An update's jobs come in quick succession, and waking from sleep takes longer than this.
      for (int spin = 0; spin < 200 && round_ == seen; ++spin) std::this_thread::yield();
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return stopping_ || round_ != seen; });
      if (stopping_) return;
      seen = round_;
      if (!open_) continue;
      ++helping_;
      lock.unlock();
      work(worker);
      --helping_;
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  Job job_;
  bool open_ = false;
  bool stopping_ = false;
  std::atomic<std::size_t> round_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> helping_ = 0;
  detail::Vector<std::thread> threads_;
};

ThreadPool::ThreadPool(std::size_t threads)
    : workers_(detail::make_owned<Workers>(
          threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency()))) {}

ThreadPool::~ThreadPool() = default;

ParallelFor ThreadPool::parallel_for() {
  const auto run = [](void* workers, std::size_t count, ParallelFor::Task task, void* data) {
    static_cast<Workers*>(workers)->run(count, task, data);
  };
  return {run, workers_.get(), workers_->count()};
}

}  // namespace animkiln
