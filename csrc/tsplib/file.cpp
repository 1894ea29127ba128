// Keywords begin a line, and a colon after them is optional. The numbers of a section may be laid
// out freely, and end at the next word.
#include "tsplib/file.h"

#include <utility>
#include <vector>

#include "base/letters.h"

namespace tcsexam::tsplib {
namespace {

constexpr std::string_view kColon = ":";
constexpr size_t kLeastPointBytes = 6;

bool at_number(Scanner& in) {
  const char first = in.peek();
  return is_digit(first) || first == '-' || first == '+' || first == '.';
}

// Reads the value that follows a key on its line.
int64_t header_integer(Scanner& in, const char* what, int64_t least, int64_t most) {
  in.set_layout(Layout::kLines);
  const int64_t value = in.integer(what, least, most);
  in.skip_line();
  in.set_layout(Layout::kFree);
  return value;
}

std::string header_word(Scanner& in) {
  in.set_layout(Layout::kLines);
  const std::string word(in.has_token() ? in.word("a value") : "");
  in.skip_line();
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

  BigVector<Value> by_node(const File& file, const char* section) && {
    if (moved_.empty() && values_.size() == file.num_nodes) return std::move(values_);
    BigVector<Value> placed(file.num_nodes, Value{});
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
  explicit Reader(const Text& text) : in_(text, Layout::kFree, kColon) { file_.name = text.name(); }

  File read() && {
    while (in_.next_line() && !in_.accept("EOF")) {
      if (at_number(in_)) in_.fail_wanting("a keyword, or a section's name before its numbers");
      read_entry(in_.word("a keyword"));
    }
    count_nodes();
    if (points_.size() > 0) file_.points = std::move(points_).by_node(file_, "NODE_COORD_SECTION");
    if (demands_.size() > 0) file_.demands = std::move(demands_).by_node(file_, "DEMAND_SECTION");
    if (file_.depot >= file_.num_nodes) {
      reject(file_.name, ": the depot is node ", *file_.depot + 1, ", but there are only ",
             file_.num_nodes, " nodes");
    }
    return std::move(file_);
  }

 private:
  void read_entry(std::string_view keyword) {
    if (keyword == "DIMENSION") {
      if (file_.matrix) in_.fail("found DIMENSION after the matrix, wanted it only before");
      file_.dimension = header_integer(in_, "the number of nodes", 1, kMaxInt32);
    } else if (keyword == "CAPACITY") {
      file_.capacity = header_integer(in_, "the capacity", 0, kMaxInt64);
    } else if (keyword == "NODE_COORD_SECTION") {
      read_points();
    } else if (keyword == "EDGE_WEIGHT_SECTION") {
      if (!file_.dimension) in_.fail("found EDGE_WEIGHT_SECTION, wanted DIMENSION before it");
      file_.matrix.emplace(in_, file_.word("EDGE_WEIGHT_FORMAT"), *file_.dimension);
      skip_numbers();
    } else if (keyword == "DEMAND_SECTION") {
      read_demands();
    } else if (keyword == "DEPOT_SECTION") {
      while (at_number(in_) && !in_.accept("-1")) file_.depot = in_.index("a depot", kMaxInt32);
    } else if (keyword.ends_with("_SECTION")) {
      skip_numbers();
    } else {
      file_.header[std::string(keyword)] = header_word(in_);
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
      demands_.add(node, static_cast<int64_t>(bounded_real(in_, "a demand", 0)));
    }
  }

  void skip_numbers() {
    while (at_number(in_)) in_.skip_line();
  }

  void count_nodes() {
    if (!file_.matrix && points_.size() == 0) {
      in_.fail("found no nodes, wanted a NODE_COORD_SECTION or an EDGE_WEIGHT_SECTION");
    }
    if (points_.size() > 0 && points_.size() < file_.dimension) {
      reject(file_.name, ": NODE_COORD_SECTION lists ", points_.size(), " nodes, wanted the ",
             *file_.dimension, " of DIMENSION");
    }
    file_.num_nodes = file_.matrix ? *file_.dimension : points_.size();
  }

  Scanner in_;
  File file_;
  NodeValues<Point> points_;
  NodeValues<int64_t> demands_;
};

}  // namespace

std::string_view File::word(const std::string& key) const {
  const auto found = header.find(key);
  return found == header.end() ? std::string_view() : found->second;
}

File read_file(const Text& text) {
  return Reader(text).read();
}

void read_tour_header(Scanner& in, uint32_t num_nodes) {
  Scanner header(in.text(), Layout::kFree, kColon);
  header.seek(in.position());
  while (!header.accept("TOUR_SECTION")) {
    if (at_number(header)) header.fail_wanting("TOUR_SECTION before the nodes");
    if (header.word("TOUR_SECTION") == "DIMENSION") {
      header_integer(header, "the instance's number of nodes", num_nodes, num_nodes);
    } else {
      header.skip_line();
    }
  }
  header.has_token();
  in.seek(header.position());
}

void read_tour_end(Scanner& in) {
  // One -1 ends the tour, and another may end the list of tours.
  if (in.accept("-1")) in.accept("-1");
  in.accept("EOF");
  in.end_file();
}

}  // namespace tcsexam::tsplib
