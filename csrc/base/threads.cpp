#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace tcsexam {

void parallel_for(const Control& control, size_t count,
                  const std::function<void(size_t, unsigned)>& body) {
  constexpr std::chrono::milliseconds kPollInterval{10};
  const unsigned num_workers = std::clamp<size_t>(count, 1, control.threads());
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(num_workers);
  std::mutex mutex;
  std::condition_variable finished;
  size_t num_finished = 0;

  const auto guarded = [&](unsigned worker, const auto& step) {
    try {
      step();
    } catch (...) {
      errors[worker] = std::current_exception();
      next = count;
    }
  };
  const auto work = [&](unsigned worker) {
    guarded(worker, [&] {
      for (size_t index; (index = next++) < count;) body(index, worker);
    });
  };

  std::vector<std::thread> threads;
  threads.reserve(num_workers - 1);
  try {
    for (unsigned worker = 1; worker < num_workers; ++worker) {
      threads.emplace_back([&, worker] {
        work(worker);
        const std::lock_guard lock(mutex);
        ++num_finished;
        finished.notify_one();
      });
    }
  } catch (const std::system_error&) {
    // The host allows no more threads: those that started do all the work.
  }
  work(0);
  const auto all_finished = [&] {
    std::unique_lock lock(mutex);
    return finished.wait_for(lock, kPollInterval, [&] { return num_finished == threads.size(); });
  };
  while (!errors[0] && !all_finished()) guarded(0, [&] { control.poll(); });
  for (std::thread& thread : threads) thread.join();

  // The caller's own error comes first: it may be the signal that stopped the others.
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace tcsexam
