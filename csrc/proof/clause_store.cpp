#include "proof/clause_store.h"

#include <algorithm>

#include "base/error.h"

namespace tcsexam {
namespace {

// Compaction leaves gaps in the ids, which slow the look-up, so small amounts of waste stay.
constexpr size_t kMinCompactionBytes = size_t{16} << 20;

}  // namespace

void ClauseStore::add(int64_t id, Clause literals) {
  if (deleted_bytes_ > std::max(kMinCompactionBytes, used_bytes() / 2)) compact();
  if (used_bytes() - deleted_bytes_ + literals.size_bytes() > max_live_bytes_) {
    throw Undecided(concat("the clauses that the proof keeps at one time pass the limit of ",
                           max_live_bytes_, " bytes"));
  }
  entries_.push_back(
      {id, static_cast<uint32_t>(literals_.size()), static_cast<uint32_t>(literals.size())});
  literals_.insert(literals_.end(), literals.begin(), literals.end());
  last_id_ = id;
}

void ClauseStore::remove(int64_t id) {
  const size_t index = index_of(id);
  if (index == entries_.size() || entries_[index].size == kDeleted) return;
  deleted_bytes_ += sizeof(Entry) + entries_[index].size * sizeof(int32_t);
  entries_[index].size = kDeleted;
}

size_t ClauseStore::search(int64_t id) const {
  const auto entry = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  return entry != entries_.end() && entry->id == id ? entry - entries_.begin() : entries_.size();
}

size_t ClauseStore::used_bytes() const {
  return entries_.size() * sizeof(Entry) + literals_.size() * sizeof(int32_t);
}

void ClauseStore::compact() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.size == kDeleted; });
  uint32_t end = 0;
  for (Entry& entry : entries_) {
    if (entry.start != end) {
      std::copy_n(literals_.begin() + entry.start, entry.size, literals_.begin() + end);
    }
    entry.start = end;
    end += entry.size;
  }
  literals_.resize(end);
  deleted_bytes_ = 0;
}

}  // namespace tcsexam
