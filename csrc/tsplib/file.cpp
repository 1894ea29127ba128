// Keywords begin a line, and a colon after them is optional. The numbers of a section may be laid
// out freely, and end at the next word.
#include "tsplib/file.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "base/letters.h"

namespace tcsexam::tsplib {
namespace {

constexpr std::string_view kColon = ":";
constexpr size_t kLeastPointBytes = 6;
constexpr int64_t kNoDemand = -1;
constexpr std::string_view kMetrics[] = {"EUC_2D", "CEIL_2D", "ATT", "GEO", "EXPLICIT"};
// Keys whose value is one word, and those whose value is free text.
constexpr std::string_view kWordKeys[] = {
    "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE",
    "DISTANCE",         "SERVICE_TIME",       "VEHICLES"};
constexpr std::string_view kTextKeys[] = {"NAME",          "TYPE",          "BEST_KNOWN",
                                          "BEST_SOLUTION", "OPTIMAL_VALUE", "OPTIMUM"};

template <size_t kCount>
bool is_among(std::string_view word, const std::string_view (&words)[kCount]) {
  return std::ranges::find(words, word) != std::end(words);
}

bool at_number(Scanner& in) {
  const char first = in.peek();
  return is_digit(first) || first == '-' || first == '+' || first == '.';
}

// Reads the value that follows a key on its line.
int64_t header_integer(Scanner& in, const char* what, int64_t least, int64_t most) {
  in.set_layout(Layout::kLines);
  const int64_t value = in.integer(what, least, most);
  in.end_line();
  in.set_layout(Layout::kFree);
  return value;
}

std::string header_word(Scanner& in, bool is_alone) {
  in.set_layout(Layout::kLines);
  const std::string word(in.has_token() ? in.word("a value") : "");
  is_alone ? in.end_line() : void(in.skip_line());
  in.set_layout(Layout::kFree);
  return word;
}

double bounded_real(Scanner& in, const char* what, double least) {
  const double value = in.real(what);
  if (value < least || value > kMaxMagnitude) {
    in.fail("found ", value, ", wanted ", what, " (", least, " to ", kMaxMagnitude, ")");
  }
  return value;
}

// Values that a section gives for numbered nodes. They are put in place only when the number of
// nodes is known from the file's content.
template <typename Value>
class NodeValues {
 public:
  void reserve(size_t count) { values_.reserve(count); }
  size_t size() const { return values_.size(); }

  void add(uint32_t node, Value value) {
    if (node != values_.size()) moved_.emplace_back(values_.size(), node);
    values_.push_back(value);
  }

  BigVector<Value> by_node(const File& file, const char* section, Value absent) && {
    if (moved_.empty() && values_.size() == file.num_nodes) return std::move(values_);
    BigVector<Value> placed(file.num_nodes, absent);
    std::vector<bool> listed(file.num_nodes);
    auto next = moved_.begin();
    for (size_t entry = 0; entry < values_.size(); ++entry) {
      const size_t node = next != moved_.end() && next->first == entry ? next++->second : entry;
      if (node >= file.num_nodes) {
        reject(file.name, ": ", section, " lists node ", node + 1, ", but there are only ",
               file.num_nodes, " nodes");
      }
      if (listed[node]) reject(file.name, ": ", section, " lists node ", node + 1, " twice");
      listed[node] = true;
      placed[node] = values_[entry];
    }
    return placed;
  }

 private:
  BigVector<Value> values_;
  std::vector<std::pair<uint32_t, uint32_t>> moved_;  // Entry and node, where they differ.
};

class Reader {
 public:
  explicit Reader(const Text& text) : in_(text, Layout::kFree, kColon) {
    in_.allow_points();
    file_.name = text.name();
  }

  File read() && {
    while (in_.next_line() && !in_.accept("EOF")) {
      if (at_number(in_)) in_.fail_wanting("a keyword, or a section's name before its numbers");
      read_entry(in_.peek_token());
    }
    while (in_.accept("EOF")) continue;
    in_.end_file();
    count_nodes();
    if (points_.size() > 0)
      file_.points = std::move(points_).by_node(file_, "NODE_COORD_SECTION", {});
    if (file_.depot) require_node(*file_.depot, "the depot");
    for (const auto& [from, to] : file_.fixed_edges)
      require_node(std::max(from, to), "an end of a fixed edge");
    if (seen_.contains("DEMAND_SECTION")) place_demands();
    return std::move(file_);
  }

 private:
  void read_entry(std::string_view keyword) {
    if (keyword == "COMMENT" || keyword.starts_with('#')) return void(in_.skip_line());
    if (!seen_.insert(keyword).second) in_.fail("found ", quote(keyword), " a second time");
    if (in_.accept("DIMENSION")) {
      file_.dimension = header_integer(in_, "the number of nodes", 1, kMaxInt32);
    } else if (in_.accept("CAPACITY")) {
      file_.capacity = header_integer(in_, "the capacity", 0, kMaxInt64);
    } else if (in_.accept("NODE_COORD_SECTION")) {
      read_points();
    } else if (in_.accept("EDGE_WEIGHT_SECTION")) {
      read_matrix();
    } else if (in_.accept("DEMAND_SECTION")) {
      read_demands();
    } else if (in_.accept("DEPOT_SECTION")) {
      read_depot();
    } else if (in_.accept("FIXED_EDGES_SECTION")) {
      while (at_number(in_) && !in_.accept("-1")) {
        const uint32_t from = in_.index("a node", kMaxInt32);
        file_.fixed_edges.emplace_back(from, in_.index("a node", kMaxInt32));
      }
    } else if (in_.accept("DISPLAY_DATA_SECTION")) {
      while (at_number(in_)) in_.skip_line();
    } else if (is_among(keyword, kWordKeys) || is_among(keyword, kTextKeys)) {
      read_key(in_.word("a keyword"));
    } else {
      const bool is_time = keyword.starts_with("TIME_WINDOW");
      in_.fail_wanting(
          concat("a keyword that this task knows", is_time ? "; it has no time windows" : ""));
    }
  }

  void read_key(std::string_view key) {
    const char* place = in_.position();
    const std::string& value = file_.header[std::string(key)] =
        header_word(in_, is_among(key, kWordKeys));
    if (key == "EDGE_WEIGHT_TYPE" && !is_among(value, kMetrics)) {
      in_.fail_at(place, "the EDGE_WEIGHT_TYPE is ", quote(value),
                  ", wanted EUC_2D, CEIL_2D, ATT, GEO or EXPLICIT");
    }
  }

  void read_matrix() {
    if (!file_.dimension) in_.fail("found EDGE_WEIGHT_SECTION, wanted DIMENSION before it");
    const std::string_view format = file_.word("EDGE_WEIGHT_FORMAT");
    const uint64_t wanted = file_.matrix.emplace(in_, format, *file_.dimension).size();
    const char* place = (in_.has_token(), in_.position());
    uint64_t found = wanted;
    for (; at_number(in_); ++found) in_.word("an edge weight");
    if (found != wanted) {
      in_.fail_at(place, "found ", found, " edge weights, but ", format, " has ", wanted, " for ",
                  *file_.dimension, " nodes");
    }
  }

  void read_depot() {
    while (at_number(in_) && !in_.accept("-1")) {
      const uint32_t node = in_.index("a depot", kMaxInt32);
      if (file_.depot) in_.fail("found a second depot, node ", node + 1, ", but this task has one");
      file_.depot = node;
    }
  }

  void read_points() {
    points_.reserve(in_.room_for(file_.dimension.value_or(0), kLeastPointBytes));
    while (at_number(in_)) {
      const uint32_t node = in_.index("a node", kMaxInt32);
      points_.add(node, {bounded_real(in_, "a coordinate", -kMaxMagnitude),
                         bounded_real(in_, "a coordinate", -kMaxMagnitude)});
    }
  }

  void read_demands() {
    demands_.reserve(points_.size());
    while (at_number(in_)) {
      const uint32_t node = in_.index("a node", kMaxInt32);
      demands_.add(node, in_.integer("a demand", 0, static_cast<int64_t>(kMaxMagnitude)));
    }
  }

  void place_demands() {
    file_.demands = std::move(demands_).by_node(file_, "DEMAND_SECTION", kNoDemand);
    if (file_.depot) file_.demands[*file_.depot] = 0;
    if (const auto gap = std::ranges::find(file_.demands, kNoDemand); gap != file_.demands.end()) {
      reject(file_.name, ": DEMAND_SECTION has no demand for node ",
             gap - file_.demands.begin() + 1);
    }
  }

  void require_node(uint32_t node, const char* what) const {
    if (node < file_.num_nodes) return;
    reject(file_.name, ": ", what, " is node ", node + 1, ", but there are only ", file_.num_nodes,
           " nodes");
  }

  void count_nodes() {
    if (!file_.matrix && points_.size() == 0) {
      in_.fail("found no nodes, wanted a NODE_COORD_SECTION or an EDGE_WEIGHT_SECTION");
    }
    if (points_.size() > 0 && file_.dimension && points_.size() != *file_.dimension) {
      reject(file_.name, ": NODE_COORD_SECTION lists ", points_.size(), " nodes, wanted the ",
             *file_.dimension, " of DIMENSION");
    }
    file_.num_nodes = file_.matrix ? *file_.dimension : points_.size();
  }

  Scanner in_;
  File file_;
  std::set<std::string_view> seen_;
  NodeValues<Point> points_;
  NodeValues<int64_t> demands_;
};

}  // namespace

std::string_view File::word(const std::string& key) const {
  const auto found = header.find(key);
  return found == header.end() ? std::string_view() : found->second;
}

void File::require_type(std::string_view symmetric, std::string_view asymmetric) const {
  const std::string_view type = word("TYPE");
  if (type.empty() || type == symmetric || type == asymmetric) return;
  reject(name, ": the TYPE is ", quote(type), ", wanted ", symmetric, " or ", asymmetric);
}

File read_file(const Text& text) {
  return Reader(text).read();
}

std::string_view read_tour_header(Scanner& in, uint32_t num_nodes) {
  constexpr std::string_view kLength = "Length = ";  // As LKH and Concorde write it.
  std::string_view stated;
  Scanner header(in.text(), Layout::kFree, kColon);
  header.seek(in.position());
  while (!header.accept("TOUR_SECTION")) {
    if (at_number(header)) header.fail_wanting("TOUR_SECTION before the nodes");
    if (header.word("TOUR_SECTION") == "DIMENSION") {
      header_integer(header, "the instance's number of nodes", num_nodes, num_nodes);
    } else if (const std::string_view line = header.skip_line(); line.find(kLength) != line.npos) {
      stated = line.substr(line.find(kLength) + kLength.size());
    }
  }
  header.has_token();
  in.seek(header.position());
  return stated;
}

void read_tour_end(Scanner& in) {
  // One -1 ends the tour, and another may end the list of tours.
  if (in.accept("-1")) in.accept("-1");
  in.accept("EOF");
  in.end_file();
}

}  // namespace tcsexam::tsplib
