// The days of a planning period, counted from 0, and their dates.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "xml/element.h"

namespace tcsexam::nurse {

constexpr int kDaysInWeek = 7;
constexpr int kSaturday = 5;

// A weekday by its English name. Monday is 0.
int read_weekday(const xml::Value& value);

class Calendar {
 public:
  // From the StartDate and the EndDate of `period`.
  explicit Calendar(xml::Element period);

  int num_days() const { return num_days_; }
  bool contains(int day) const { return day >= 0 && day < num_days_; }

  // The day of a date, which may lie outside the period.
  int read_day(const xml::Value& date) const;
  // The first day that is this weekday. A short period may end before it.
  int first(int weekday) const;
  std::string date_of(int day) const;

 private:
  std::chrono::sys_days start_;
  int num_days_;
};

}  // namespace tcsexam::nurse
