// A nurse rostering instance (INRC 2010), with only those rules that are scored.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/name_table.h"
#include "calendar.h"
#include "xml/element.h"

namespace tcsexam::nurse {

using Shift = uint8_t;
constexpr Shift kFree = UINT8_MAX;  // No shift. Real ones are numbered below it.

// In everything below, a rule that is off has the weight 0, and no weight is negative.
struct Limit {
  int64_t bound = 0;
  int64_t weight = 0;
};

struct Limits {
  Limit least;
  Limit most;
};

struct Pattern {
  int64_t weight;
  int first_day;
  int stride;  // Between the days on which it may start: a day or a week.
  // Either this very sequence, or a free day and then work on any of the remaining days.
  std::vector<Shift> shifts;

  bool starts_free() const { return shifts.front() == kFree; }
};

struct Contract {
  Limits assignments;
  Limits working_days;
  Limits free_days;
  Limits working_weekends;
  int64_t complete_weekends_weight;
  int64_t identical_shifts_weight;
  int64_t skill_weight;
  int days_before_saturday;
  int weekend_length;
  std::vector<uint32_t> patterns;
};

struct Nurse {
  uint32_t contract;
  std::bitset<kFree> lacks_skill_for;
};

// A wish not to work a shift, or with kFree not to work at all.
struct Request {
  uint32_t nurse;
  int day;
  Shift shift;
  int64_t weight;
};

struct Ward {
  // From the root of an instance.
  explicit Ward(xml::Element period);

  size_t cell(int day, Shift shift) const { return size_t{shift_ids.size()} * day + shift; }

  std::string id;
  Calendar calendar;
  NameTable shift_ids;
  NameTable nurse_ids;
  std::vector<Pattern> patterns;
  std::vector<Contract> contracts;
  std::vector<Nurse> nurses;
  std::vector<uint32_t> demand;  // By cell().
  std::vector<Request> requests;
  std::string remark;  // On a rule of the competition that the instance has and the task lacks.
};

// The number of the thing that `value` names. `what` is a noun phrase for the message.
uint32_t look_up(const NameTable& ids, const xml::Value& value, const char* what);

// What the contract charges a nurse who works `days`.
Int128 contract_penalty(const Ward& ward, const Nurse& nurse, std::span<const Shift> days);

}  // namespace tcsexam::nurse
