// A set of literals that is emptied in constant time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tcsexam::qbf {

class LiteralSet {
 public:
  // Literals must stay below `bound`, which may only grow.
  void set_bound(size_t bound) { stamps_.resize(bound, 0); }

  bool contains(uint32_t literal) const { return stamps_[literal] == stamp_; }
  // False if the literal was there already.
  bool insert(uint32_t literal) { return std::exchange(stamps_[literal], stamp_) != stamp_; }
  void erase(uint32_t literal) { stamps_[literal] = 0; }
  void clear() {
    if (++stamp_ != 0) return;
    std::ranges::fill(stamps_, 0);
    stamp_ = 1;
  }

 private:
  std::vector<uint32_t> stamps_;
  uint32_t stamp_ = 1;
};

}  // namespace tcsexam::qbf
