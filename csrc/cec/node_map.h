// A number for some of a large graph's nodes, in memory that follows how many have one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace tcsexam::cec {

// Nodes that are used together lie close together, so it is an array whose pages come on demand.
class NodeMap {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t& operator[](uint32_t node) {
    if (node / kPageSize >= pages_.size()) pages_.resize(node / kPageSize + 1);
    std::unique_ptr<Page>& page = pages_[node / kPageSize];
    if (!page) {
      page = std::make_unique_for_overwrite<Page>();
      page->fill(kAbsent);
      ++num_pages_;
    }
    return (*page)[node % kPageSize];
  }

  size_t memory_bytes() const { return num_pages_ * sizeof(Page) + pages_.size() * sizeof(Page*); }

 private:
  static constexpr uint32_t kPageSize = 256;
  using Page = std::array<uint32_t, kPageSize>;

  std::vector<std::unique_ptr<Page>> pages_;
  size_t num_pages_ = 0;
};

}  // namespace tcsexam::cec
