#include "base/name_table.h"

#include <utility>

namespace tcsexam {

uint32_t NameTable::intern(std::string_view name) {
  if (2 * size_t{size()} >= slots_.size()) grow();
  const uint32_t hash = hash_of(name);
  Slot& slot = slots_[probe(name, hash)];
  if (slot.number == kFree) {
    slot = {hash, size()};
    letters_ += name;
    starts_.push_back(letters_.size());
  }
  return slot.number;
}

void NameTable::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (const Slot slot : old) {
    if (slot.number != kFree) slots_[probe((*this)[slot.number], slot.hash)] = slot;
  }
}

}  // namespace tcsexam
