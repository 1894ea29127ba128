// The soft rules of a contract, as the competition's evaluator charges them.
//
// Counts stay below 2^12 and bounds and weights below 2^31, so one charge fits 64 bits.
#include <algorithm>

#include "ward.h"

namespace tcsexam::nurse {
namespace {

using Days = std::span<const Shift>;

bool is_work(Shift shift) {
  return shift != kFree;
}

int64_t charge(const Limits& limits, int64_t count) {
  return limits.least.weight * std::max<int64_t>(0, limits.least.bound - count) +
         limits.most.weight * std::max<int64_t>(0, count - limits.most.bound);
}

// Charges the length of each maximal run of positions below `count` that satisfy `holds`.
template <typename Predicate>
Int128 charge_runs(const Limits& limits, int count, Predicate holds) {
  Int128 penalty = 0;
  int length = 0;
  for (int position = 0; position <= count; ++position) {
    if (position < count && holds(position)) {
      ++length;
    } else if (length > 0) {
      penalty += charge(limits, length);
      length = 0;
    }
  }
  return penalty;
}

// As much of a stretch of days as lies within the period.
Days clipped(Days days, int64_t first, int64_t length) {
  const int64_t end = std::ssize(days);
  return {days.begin() + std::clamp<int64_t>(first, 0, end),
          days.begin() + std::clamp<int64_t>(first + length, 0, end)};
}

// For each shift type that is worked in a weekend, the days of it that have another or none.
int count_deviating_days(Days weekend, int full_length) {
  int count = 0;
  for (size_t day = 0; day < weekend.size(); ++day) {
    if (!is_work(weekend[day])) continue;
    const bool is_repeated = std::ranges::count(weekend.first(day), weekend[day]) > 0;
    count += is_repeated ? -1 : full_length - 1;
  }
  return count;
}

Int128 weekend_penalty(const Calendar& calendar, const Contract& contract, Days days) {
  const int saturday = calendar.first(kSaturday);
  const int num_weekends = (calendar.num_days() - saturday + kDaysInWeek - 1) / kDaysInWeek;
  const auto weekend = [&](int number) {
    const int first = saturday + number * kDaysInWeek - contract.days_before_saturday;
    return clipped(days, first, contract.weekend_length);
  };
  // If the period starts on a Saturday, the evaluator looks a week late for two of the rules.
  const int delay = saturday == 0;

  Int128 penalty = charge_runs(contract.working_weekends, num_weekends, [&](int number) {
    return std::ranges::any_of(weekend(number + delay), is_work);
  });
  const Limits complete{{contract.weekend_length, contract.complete_weekends_weight}, {}};
  for (int number = 0; number < num_weekends; ++number) {
    const Days own = weekend(number);
    penalty += charge_runs(complete, own.size(), [&](int day) { return is_work(own[day]); });
    penalty += contract.identical_shifts_weight *
               count_deviating_days(weekend(number + delay), contract.weekend_length);
  }
  return penalty;
}

int count_hits(const Pattern& pattern, Days days) {
  int count = 0;
  for (int day = pattern.first_day; day < std::ssize(days); day += pattern.stride) {
    if (days[day] != pattern.shifts.front()) continue;
    const Days stretch = clipped(days, day, pattern.shifts.size());
    count += pattern.starts_free() ? std::ranges::any_of(stretch, is_work)
                                   : std::ranges::equal(stretch, pattern.shifts);
  }
  return count;
}

}  // namespace

Int128 contract_penalty(const Ward& ward, const Nurse& nurse, Days days) {
  const Contract& contract = ward.contracts[nurse.contract];
  const auto works = [&](int day) { return is_work(days[day]); };
  const auto rests = [&](int day) { return !is_work(days[day]); };
  const auto is_unskilled = [&](Shift shift) {
    return is_work(shift) && nurse.lacks_skill_for[shift];
  };
  Int128 penalty = charge(contract.assignments, std::ranges::count_if(days, is_work));
  penalty += charge_runs(contract.working_days, days.size(), works);
  penalty += charge_runs(contract.free_days, days.size(), rests);
  penalty += weekend_penalty(ward.calendar, contract, days);
  penalty += contract.skill_weight * std::ranges::count_if(days, is_unskilled);
  for (const uint32_t number : contract.patterns) {
    const Pattern& pattern = ward.patterns[number];
    penalty += pattern.weight * count_hits(pattern, days);
  }
  return penalty;
}

}  // namespace tcsexam::nurse
