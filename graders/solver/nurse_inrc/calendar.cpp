#include "calendar.h"

#include <cstdio>

#include "base/scanner.h"

namespace tcsexam::nurse {
namespace {

namespace chrono = std::chrono;

constexpr int kMaxDays = 3660;
constexpr int kLastYear = 9999;
constexpr int kLastMonth = 12;
constexpr int kLastDayOfMonth = 31;

// 0, which no part of a date is, unless it is a number from 1 to `most`.
int date_part(const xml::Value& part, int most) {
  const Int128 number = parse_integer(part.letters).value_or(0);
  return number >= 1 && number <= most ? static_cast<int>(number) : 0;
}

chrono::sys_days read_date(const xml::Value& value) {
  xml::Value rest = value;
  const int year = date_part(rest.take_part('-'), kLastYear);
  const int month = date_part(rest.take_part('-'), kLastMonth);
  const chrono::year_month_day date = chrono::year(year) / month / date_part(rest, kLastDayOfMonth);
  if (year == 0 || !date.ok()) value.fail_wanting("a date as YYYY-MM-DD");
  return date;
}

}  // namespace

int read_weekday(const xml::Value& value) {
  return value.choice(
      {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
}

Calendar::Calendar(xml::Element period) : start_(read_date(period.child("StartDate").text())) {
  const xml::Value end = period.child("EndDate").text();
  num_days_ = read_day(end) + 1;
  if (num_days_ < 1 || num_days_ > kMaxDays) {
    end.fail_wanting(concat("a date that ends a period of 1 to ", kMaxDays, " days"));
  }
}

int Calendar::read_day(const xml::Value& date) const {
  return (read_date(date) - start_).count();
}

int Calendar::first(int weekday) const {
  return (chrono::Monday + chrono::days(weekday) - chrono::weekday(start_)).count();
}

std::string Calendar::date_of(int day) const {
  const chrono::year_month_day date = start_ + chrono::days(day);
  char text[32];
  std::snprintf(text, sizeof text, "%04d-%02u-%02u", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return text;
}

}  // namespace tcsexam::nurse
