#include "base/threads.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace tcsexam {
namespace {

constexpr std::chrono::milliseconds kPollInterval{10};
// Waking a sleeping core takes a tenth of the shortest loops, so a worker first stays awake.
constexpr std::chrono::microseconds kAwakeTime{1000};

}  // namespace

ThreadPool::Loop::Loop(ThreadPool& pool, size_t count, LoopBody body, size_t num_helpers)
    : pool_(pool), body_(std::move(body)), count_(count) {
  const Lock lock(pool.mutex_);
  parent_ = pool.running_[pool.this_worker()];
  pool.hire(num_helpers);
  pool.loops_.push_back(this);
  if (num_helpers > 0) pool.announce();
}

ThreadPool::Loop::~Loop() {
  Lock lock(pool_.mutex_);
  std::erase(pool_.loops_, this);
  while (num_running_ > 0) pool_.await_news(lock);
}

void ThreadPool::Loop::finish() {
  Lock lock(pool_.mutex_);
  const unsigned worker = pool_.this_worker();
  while (next_ < count_ || num_running_ > 0) {
    if (pool_.run_one(this, worker, lock)) continue;
    pool_.await_news(lock);
    if (num_running_ > 0) pool_.run_guarded(*this, lock, [&] { pool_.control_.poll(); });
  }
  if (error_) std::rethrow_exception(error_);
}

bool ThreadPool::Loop::is_within(const Loop* outer) const {
  return this == outer || (parent_ ? parent_->is_within(outer) : !outer);
}

// A cancellation gives way to any other error, which may be the signal that caused it.
void ThreadPool::Loop::fail(std::exception_ptr error, bool is_cancellation) {
  if (!error_ || !is_cancellation) error_ = std::move(error);
  next_ = count_;
}

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    is_closing_ = true;
    announce();
  }
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::hire(size_t num_wanted) {
  size_t num_free = std::count(running_.begin() + 1, running_.end(), nullptr);
  try {
    for (; num_free < num_wanted && threads_.size() + 1 < control_.threads(); ++num_free) {
      const auto worker = static_cast<unsigned>(threads_.size() + 1);
      running_.resize(worker + 1);
      threads_.emplace_back([this, worker] {
        for (Lock lock(mutex_); !is_closing_;) {
          if (run_one(nullptr, worker, lock)) continue;
          const uint64_t known = num_changes_;
          await_news(lock);
          changed_.wait(lock, [&] { return num_changes_ != known; });
        }
      });
    }
  } catch (const std::system_error&) {
    // The host allows no more threads: those that started do all the work.
  }
}

unsigned ThreadPool::this_worker() const {
  const auto found = std::ranges::find(threads_, std::this_thread::get_id(), &std::thread::get_id);
  return found == threads_.end() ? 0 : static_cast<unsigned>(found - threads_.begin() + 1);
}

// Outer loops go first, since their bodies are the longer ones.
bool ThreadPool::run_one(const Loop* within, unsigned worker, Lock& lock) {
  const auto found = std::ranges::find_if(loops_, [&](const Loop* loop) {
    return loop->next_ < loop->count_ && loop->is_within(within);
  });
  if (found == loops_.end()) return false;
  Loop& loop = **found;
  const size_t index = loop.next_++;
  ++loop.num_running_;
  const Loop* const outer = std::exchange(running_[worker], &loop);
  run_guarded(loop, lock, [&] { loop.body_(index, worker); });
  running_[worker] = outer;
  if (--loop.num_running_ == 0) announce();
  return true;
}

template <typename Step>
void ThreadPool::run_guarded(Loop& loop, Lock& lock, Step step) {
  lock.unlock();
  try {
    step();
    lock.lock();
  } catch (const Cancelled&) {
    lock.lock();
    loop.fail(std::current_exception(), true);
  } catch (...) {
    lock.lock();
    loop.fail(std::current_exception(), false);
  }
}

void ThreadPool::announce() {
  ++num_changes_;
  changed_.notify_all();
}

// Also returns when it is time to poll.
void ThreadPool::await_news(Lock& lock) {
  const auto has_news = [this, known = num_changes_.load()] { return num_changes_ != known; };
  const auto start = std::chrono::steady_clock::now();
  lock.unlock();
  while (!has_news() && std::chrono::steady_clock::now() - start < kAwakeTime) {
    std::this_thread::yield();
  }
  lock.lock();
  changed_.wait_for(lock, kPollInterval, has_news);
}

}  // namespace tcsexam
