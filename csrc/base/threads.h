// Parallel loops. Their threads live only as long as one native call, so a fork never inherits any.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/control.h"

namespace tcsexam {

using LoopBody = std::function<void(size_t index, unsigned worker)>;

// At most control.threads() workers, started when they are first needed. The thread that makes the
// pool is worker 0. A body may start further loops.
class ThreadPool {
 public:
  // Calls body(index, worker) for every index below `count`, handed out in rising order. After an
  // exception no further index starts.
  class Loop {
   public:
    // Starts it on the workers that are free.
    Loop(ThreadPool& pool, size_t count, LoopBody body) : Loop(pool, count, body, count) {}
    Loop(const Loop&) = delete;
    // Waits for what has started.
    ~Loop();

    // Helps with this loop and with those within it, polls meanwhile, and rethrows an exception.
    void finish();

   private:
    friend ThreadPool;

    Loop(ThreadPool& pool, size_t count, LoopBody body, size_t num_helpers);
    bool is_within(const Loop* outer) const;
    void fail(std::exception_ptr error, bool is_cancellation);

    ThreadPool& pool_;
    const LoopBody body_;
    const size_t count_;
    const Loop* parent_ = nullptr;
    size_t next_ = 0;
    size_t num_running_ = 0;
    std::exception_ptr error_;
  };

  explicit ThreadPool(const Control& control) : control_(control), running_(1) {}
  ~ThreadPool();

  void for_each(size_t count, LoopBody body) {
    if (count > 0) Loop(*this, count, std::move(body), count - 1).finish();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void hire(size_t num_wanted);
  unsigned this_worker() const;
  bool run_one(const Loop* within, unsigned worker, Lock& lock);
  template <typename Step>
  void run_guarded(Loop& loop, Lock& lock, Step step);
  void announce();
  void await_news(Lock& lock);

  const Control& control_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> num_changes_ = 0;
  std::vector<std::thread> threads_;  // From worker 1 on.
  std::vector<const Loop*> running_;  // By worker: the innermost loop whose body it is in.
  std::vector<Loop*> loops_;          // Oldest first.
  bool is_closing_ = false;
};

// One loop on a pool of its own, so that `worker` is below `count` too.
inline void parallel_for(const Control& control, size_t count, LoopBody body) {
  ThreadPool(control).for_each(count, std::move(body));
}

}  // namespace tcsexam
