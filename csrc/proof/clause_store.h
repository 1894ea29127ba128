// Clauses under rising ids, in memory proportional to those that are not yet deleted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tcsexam {

class ClauseStore {
 public:
  using Clause = std::span<const int32_t>;

  // With the waste, the literals can still be counted in 32 bits.
  static constexpr size_t kMaxLiveBytes = size_t{4} << 30;

  // Tests lower the limit.
  explicit ClauseStore(size_t max_live_bytes)
      : max_live_bytes_(std::min(max_live_bytes, kMaxLiveBytes)) {}

  // 0 while there is no clause.
  int64_t last_id() const { return last_id_; }

  // `id` is above last_id(). Throws Undecided when the store is full. Invalidates earlier finds.
  void add(int64_t id, Clause literals);
  // Does nothing if there is no such clause.
  void remove(int64_t id);

  std::optional<Clause> find(int64_t id) const {
    const size_t index = index_of(id);
    if (index == entries_.size() || entries_[index].size == kDeleted) return std::nullopt;
    return Clause(literals_.data() + entries_[index].start, entries_[index].size);
  }

 private:
  static constexpr uint32_t kDeleted = ~uint32_t{0};

  struct Entry {
    int64_t id;
    uint32_t start;
    uint32_t size;
  };

  // The number of entries if `id` has none. Ids mostly run without gaps from the first entry or up
  // to the last, so those two places are tried before a search.
  size_t index_of(int64_t id) const {
    const size_t from_back = entries_.size() - 1 - static_cast<size_t>(last_id_ - id);
    if (from_back < entries_.size() && entries_[from_back].id == id) return from_back;
    const auto from_front = static_cast<size_t>(id - 1);
    if (from_front < entries_.size() && entries_[from_front].id == id) return from_front;
    return search(id);
  }
  size_t search(int64_t id) const;
  size_t used_bytes() const;
  void compact();

  size_t max_live_bytes_;
  std::vector<Entry> entries_;  // Sorted by id.
  std::vector<int32_t> literals_;
  int64_t last_id_ = 0;
  size_t deleted_bytes_ = 0;
};

}  // namespace tcsexam
