// Numbers distinct names from 0, in the order in which they come. It keeps its own copy of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tcsexam {

class NameTable {
 public:
  uint32_t size() const { return static_cast<uint32_t>(starts_.size() - 1); }

  std::string_view operator[](uint32_t number) const {
    return {letters_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }

  std::optional<uint32_t> find(std::string_view name) const {
    const uint32_t number = slots_[probe(name, hash_of(name))].number;
    return number == kFree ? std::nullopt : std::optional(number);
  }

  // The number of a name, which is added if it is new.
  uint32_t intern(std::string_view name);

  // Adds a name. False if it was there already.
  bool add(std::string_view name) {
    const uint32_t next = size();
    return intern(name) == next;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;
  static constexpr size_t kFirstNumSlots = 16;

  struct Slot {
    uint32_t hash = 0;
    uint32_t number = kFree;
  };

  // FNV-1a, folded so that the low bits depend on all the others.
  static uint32_t hash_of(std::string_view name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const uint8_t byte : name) hash = (hash ^ byte) * 0x100000001b3;
    return static_cast<uint32_t>(hash ^ hash >> 32);
  }

  // The slot that holds the name, or else the free one where it belongs.
  size_t probe(std::string_view name, uint32_t hash) const {
    const size_t mask = slots_.size() - 1;
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
      const Slot slot = slots_[place];
      if (slot.number == kFree || (slot.hash == hash && (*this)[slot.number] == name)) return place;
    }
  }

  void grow();

  std::string letters_;
  std::vector<size_t> starts_ = {0};
  std::vector<Slot> slots_ = std::vector<Slot>(kFirstNumSlots);  // A power of two, half free.
};

}  // namespace tcsexam
