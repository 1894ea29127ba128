#include "problem.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/number_table.h"

namespace tcsexam::glasscut {
namespace {

struct Parameter {
  const char* name;
  int32_t Limits::* member;
  int32_t least;
};

constexpr std::array<Parameter, 7> kParameters = {{{"nPlates", &Limits::num_plates, 1},
                                                   {"widthPlates", &Limits::plate_width, 1},
                                                   {"heightPlates", &Limits::plate_height, 1},
                                                   {"min1Cut", &Limits::least_first_cut, 0},
                                                   {"max1Cut", &Limits::most_first_cut, 0},
                                                   {"min2Cut", &Limits::least_second_cut, 0},
                                                   {"minWaste", &Limits::least_waste, 0}}};

bool next_filled_row(NumberTable& table) {
  while (table.next_row()) {
    if (!table.is_empty_row()) return true;
  }
  return false;
}

int32_t number(const NumberTable& table, size_t column, const char* what, int32_t least = 0) {
  return static_cast<int32_t>(table.integer(column, what, least, kMaxNumber));
}

// Columns count by position, as upstream, so a header that says otherwise would be misread.
void require_column(const NumberTable& header, std::string_view name, size_t wanted) {
  for (size_t column = 0; column < NumberTable::kMaxColumns; ++column) {
    if (header.field(column) == name && header.field(wanted) != name) {
      header.fail("found ", name, " in column ", column + 1, ", wanted it in column ", wanted + 1);
    }
  }
}

// A row is known by its name, or else by its position.
Limits read_limits(const Text& text) {
  NumberTable table(text, 2);
  Limits limits{};
  std::array<bool, kParameters.size()> given{};
  for (size_t row = 0; row < kParameters.size(); ++row) {
    if (!next_filled_row(table)) {
      reject(text.name(), ": found ", row, " parameters, wanted ", kParameters.size());
    }
    const auto named = std::ranges::find(kParameters, table.field(0), &Parameter::name);
    const size_t slot = named == kParameters.end() ? row : named - kParameters.begin();
    const Parameter& parameter = kParameters[slot];
    if (std::exchange(given[slot], true)) table.fail(parameter.name, " is given twice");
    limits.*parameter.member = number(table, 1, parameter.name, parameter.least);
  }
  if (next_filled_row(table))
    table.fail("found ", quote(table.field(0)), " after the last parameter");
  return limits;
}

std::vector<Item> read_items(const Text& text) {
  NumberTable table(text, 5);
  require_column(table, "ITEM_ID", 0);
  require_column(table, "STACK", 3);
  require_column(table, "SEQUENCE", 4);
  std::vector<Item> items;
  struct Top {
    std::optional<int32_t> item;
    int32_t sequence = -1;
  };
  std::unordered_map<int32_t, Top> stacks;
  while (next_filled_row(table)) {
    const int32_t id = number(table, 0, "ITEM_ID");
    Top& top = stacks[number(table, 3, "STACK")];
    items.push_back(
        {id, number(table, 1, "LENGTH_ITEM", 1), number(table, 2, "WIDTH_ITEM", 1), top.item});
    // Upstream goes by the order of the rows, so a file that was sorted otherwise has two readings.
    top = {id, number(table, 4, "a SEQUENCE that rises within its STACK", top.sequence + 1)};
  }
  if (items.empty()) reject(text.name(), ": found no item");
  if (!std::ranges::is_sorted(items, {}, &Item::id)) std::ranges::sort(items, {}, &Item::id);
  if (const auto twin = std::ranges::adjacent_find(items, {}, &Item::id); twin != items.end()) {
    reject(text.name(), ": item ", twin->id, " is listed twice");
  }
  return items;
}

std::vector<Defect> read_defects(const Text& text, const Limits& limits) {
  NumberTable table(text, 6);
  size_t column = 0;
  for (const char* name : {"DEFECT_ID", "PLATE_ID", "X", "Y", "WIDTH", "HEIGHT"}) {
    require_column(table, name, column++);
  }
  std::vector<Defect> defects;
  while (next_filled_row(table)) {
    number(table, 0, "DEFECT_ID");
    const int32_t plate = number(table, 1, "PLATE_ID");
    Interval x{number(table, 2, "X"), number(table, 4, "WIDTH", 1)};
    Interval y{number(table, 3, "Y"), number(table, 5, "HEIGHT", 1)};
    x.length = std::min(x.length, limits.plate_width - x.start);
    y.length = std::min(y.length, limits.plate_height - y.start);
    if (x.length > 0 && y.length > 0) defects.push_back({plate, {x, y}});
  }
  std::ranges::stable_sort(defects, {}, &Defect::plate);
  return defects;
}

}  // namespace

Problem::Problem(const Text& batch_file, const Text& defects_file, const Text& limits_file)
    : limits(read_limits(limits_file)),
      items(read_items(batch_file)),
      defects(read_defects(defects_file, limits)) {}

std::optional<size_t> Problem::find_item(int32_t id) const {
  if (std::cmp_less(id, items.size()) && items[id].id == id) return id;
  const auto found = std::ranges::lower_bound(items, id, {}, &Item::id);
  if (found == items.end() || found->id != id) return std::nullopt;
  return found - items.begin();
}

std::span<const Defect> Problem::defects_of(int32_t plate) const {
  return std::ranges::equal_range(defects, plate, {}, &Defect::plate);
}

}  // namespace tcsexam::glasscut
