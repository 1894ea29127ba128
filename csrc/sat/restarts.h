// When a search starts again from its assumptions.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tcsexam::sat {

// Restarts when the latest lemmas span more levels than is usual in this query.
class RestartPolicy {
 public:
  void record(uint32_t glue) {
    ++num_lemmas_;
    ++since_restart_;
    recent_ += (glue - recent_) / std::min(num_lemmas_, kRecentLemmas);
    usual_ += (glue - usual_) / std::min(num_lemmas_, kUsualLemmas);
  }

  bool take_restart() {
    if (since_restart_ < kLeastConflicts || recent_ < kMargin * usual_) return false;
    since_restart_ = 0;
    return true;
  }

 private:
  static constexpr int64_t kLeastConflicts = 50;
  static constexpr double kMargin = 1.1;
  static constexpr double kRecentLemmas = 32;
  static constexpr double kUsualLemmas = 4096;

  double num_lemmas_ = 0;
  double recent_ = 0;
  double usual_ = 0;
  int64_t since_restart_ = 0;
};

}  // namespace tcsexam::sat
