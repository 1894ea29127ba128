// A binary max-heap of variables, whose keys can change.
#pragma once

#include <cstdint>
#include <vector>

namespace tcsexam::sat {

class Heap {
 public:
  void add_variable() { places_.push_back(kAbsent); }
  void resize(size_t num_variables) { places_.resize(num_variables, kAbsent); }  // While empty.
  bool empty() const { return entries_.empty(); }
  bool contains(uint32_t variable) const { return places_[variable] != kAbsent; }
  uint32_t top() const { return entries_.front().variable; }

  // Inserts the variable, or raises its key.
  void raise(uint32_t variable, float key) {
    uint32_t place = places_[variable];
    if (place == kAbsent) {
      place = static_cast<uint32_t>(entries_.size());
      entries_.emplace_back();
    } else if (key <= entries_[place].key) {
      return;
    }
    while (place > 0 && entries_[(place - 1) / 2].key < key) {
      put(place, entries_[(place - 1) / 2]);
      place = (place - 1) / 2;
    }
    put(place, {key, variable});
  }

  void pop() {
    places_[top()] = kAbsent;
    const Entry last = entries_.back();
    entries_.pop_back();
    const size_t size = entries_.size();
    if (size == 0) return;
    uint32_t place = 0;
    for (uint32_t child = 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size) child += entries_[child].key < entries_[child + 1].key;
      if (entries_[child].key <= last.key) break;
      put(place, entries_[child]);
      place = child;
    }
    put(place, last);
  }

  void clear() {
    for (const Entry& entry : entries_) places_[entry.variable] = kAbsent;
    entries_.clear();
  }

  void scale_keys(float factor) {
    for (Entry& entry : entries_) entry.key *= factor;
  }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  struct Entry {
    float key;
    uint32_t variable;
  };

  void put(uint32_t place, Entry entry) {
    entries_[place] = entry;
    places_[entry.variable] = place;
  }

  std::vector<Entry> entries_;
  std::vector<uint32_t> places_;
};

}  // namespace tcsexam::sat
