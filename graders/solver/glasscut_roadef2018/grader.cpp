// Glass cutting (ROADEF/EURO 2018). The answer gives a tree of guillotine cuts for each plate, and
// the value is the glass that is neither an item nor the residual.
//
// Plates are checked one at a time. Every node has its parent on its own plate, with a CUT that is
// less by one, so all nodes hang from the root and at most four deep. The root is the plate, and
// the children of every branch tile it. So the leaves tile the plate, and each is an item, a waste
// or the residual. A defect is followed down from the root, and must end within a leaf that is no
// item.
#include "grading/grader.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "base/number_table.h"
#include "problem.h"

namespace tcsexam::glasscut {
namespace {

enum Column { kPlate, kNode, kX, kY, kWidth, kHeight, kType, kCut, kParent };

constexpr int32_t kWaste = -1;
constexpr int32_t kBranch = -2;
constexpr int32_t kResidual = -3;
constexpr int32_t kTrimmingCut = 4;

struct Node {
  // Odd cuts are vertical, and so divide the x axis.
  Interval along(const Rectangle& other) const { return cut % 2 == 1 ? other.x : other.y; }
  Interval across(const Rectangle& other) const { return cut % 2 == 1 ? other.y : other.x; }

  const char* row;
  int32_t id;
  Rectangle area;
  int32_t type;
  int32_t cut;
  int32_t parent;  // An id when read, then a position among the plate's nodes.
};

class PatternChecker {
 public:
  PatternChecker(const Problem& problem, const Text& answer)
      : problem_(problem),
        limits_(problem.limits),
        file_(answer.name()),
        table_(answer, kParent + 1),
        produced_(problem.items.size()) {}

  Int128 wasted_area() {
    for (int64_t id = 0; table_.next_row(); ++id) {
      if (!table_.is_empty_row()) read_row(id);
    }
    if (nodes_.empty()) reject(file_, ": found no plate");
    check_plate();
    Int128 area =
        (Int128{num_plates_} * limits_.plate_width - residual_width()) * limits_.plate_height;
    for (size_t item = 0; item < produced_.size(); ++item) {
      const Item& wanted = problem_.items[item];
      if (!produced_[item]) reject(file_, ": item ", wanted.id, " is not cut");
      area -= int64_t{wanted.length} * wanted.width;
    }
    return area;
  }

 private:
  template <typename... Parts>
  [[noreturn]] void fail(const Node& node, const Parts&... parts) const {
    table_.fail_at(node.row, "node ", node.id, " ", parts...);
  }

  int32_t number(Column column, const char* what, int32_t least, int32_t most = kMaxNumber) const {
    return static_cast<int32_t>(table_.integer(column, what, least, most));
  }
  int32_t exactly(Column column, const char* what, int32_t wanted) const {
    return number(column, what, wanted, wanted);
  }

  void read_row(int64_t position) {
    if (position > kMaxNumber) table_.fail("found more than ", kMaxNumber, " rows");
    const int32_t id = exactly(kNode, "the row's position as NODE_ID", position);
    if (!nodes_.empty() && nodes_.back().type == kResidual) {
      fail(nodes_.back(), "is the residual, but not the last row");
    }
    if (table_.field(kParent).empty()) return read_root(id);
    if (nodes_.empty()) table_.fail("found a PARENT, wanted the first plate's root");
    exactly(kPlate, "the current PLATE_ID", num_plates_ - 1);
    const Rectangle area = {{number(kX, "X", 0), number(kWidth, "WIDTH", 1)},
                            {number(kY, "Y", 0), number(kHeight, "HEIGHT", 1)}};
    nodes_.push_back({table_.position(), id, area, number(kType, "TYPE", kResidual),
                      number(kCut, "CUT", 1, kTrimmingCut), number(kParent, "PARENT", 0)});
  }

  void read_root(int32_t id) {
    if (!nodes_.empty()) check_plate();
    exactly(kPlate, "the next PLATE_ID", num_plates_);
    if (num_plates_++ == limits_.num_plates) {
      table_.fail("there are only ", limits_.num_plates, " plate(s)");
    }
    const Rectangle area = {
        {exactly(kX, "a plate's X", 0), exactly(kWidth, "a plate's WIDTH", limits_.plate_width)},
        {exactly(kY, "a plate's Y", 0),
         exactly(kHeight, "a plate's HEIGHT", limits_.plate_height)}};
    nodes_ = {{table_.position(), id, area, number(kType, "a plate's TYPE", kBranch, kWaste),
               exactly(kCut, "a plate's CUT", 0), 0}};
  }

  void check_plate() {
    if (nodes_.size() == 1) return;  // An uncut plate is waste.
    link_children();
    check_branch(0);
    for (const Defect& defect : problem_.defects_of(num_plates_ - 1)) check_defect(defect.area);
  }

  size_t find_parent(const Node& node) const {
    const size_t usual = node.parent - nodes_[0].id;
    if (usual < nodes_.size() && nodes_[usual].id == node.parent) return usual;
    const auto found = std::ranges::lower_bound(nodes_, node.parent, {}, &Node::id);
    if (found == nodes_.end() || found->id != node.parent) {
      fail(node, "has the parent ", node.parent, ", which is no node of its plate");
    }
    return found - nodes_.begin();
  }

  void link_children() {
    child_starts_.assign(nodes_.size() + 1, 0);
    for (Node& node : std::span(nodes_).subspan(1)) {
      node.parent = find_parent(node);
      const Node& parent = nodes_[node.parent];
      if (parent.type != kBranch) fail(node, "has the parent ", parent.id, ", which is no branch");
      if (node.cut != parent.cut + 1) {
        fail(node, "has CUT ", node.cut, ", wanted ", parent.cut + 1, ", one more than its parent");
      }
      ++child_starts_[node.parent];
    }
    std::partial_sum(child_starts_.begin(), child_starts_.end(), child_starts_.begin());
    children_.resize(nodes_.size() - 1);
    for (size_t child = nodes_.size() - 1; child > 0; --child) {
      children_[--child_starts_[nodes_[child].parent]] = child;
    }
  }

  std::span<const uint32_t> children_of(size_t branch) const {
    return {children_.data() + child_starts_[branch], children_.data() + child_starts_[branch + 1]};
  }

  void check_branch(size_t branch) {
    const std::span<const uint32_t> children = children_of(branch);
    check_tiling(nodes_[branch], children);
    for (const uint32_t child : children) {
      const Node& node = nodes_[child];
      if (node.type >= 0) {
        produce(node);
      } else {
        check_size(node);
      }
      if (node.type == kBranch) check_branch(child);
    }
  }

  void check_tiling(const Node& branch, std::span<const uint32_t> children) const {
    if (children.empty()) fail(branch, "is a branch without children");
    const Node& first = nodes_[children.front()];
    if (first.cut == kTrimmingCut && children.size() > 2) {
      fail(branch, "is trimmed into ", children.size(), " pieces, wanted at most 2");
    }
    const Interval whole = first.along(branch.area);
    const Interval side = first.across(branch.area);
    int32_t reached = whole.start;
    for (const uint32_t child : children) {
      const Node& node = nodes_[child];
      const Interval own_side = node.across(node.area);
      if (own_side != side) {
        fail(node, "spans ", own_side.start, " to ", own_side.end(), ", wanted its parent's ",
             side.start, " to ", side.end(), " for a guillotine cut");
      }
      const Interval part = node.along(node.area);
      if (part.start != reached) fail(node, "starts at ", part.start, ", wanted ", reached);
      reached = part.end();
    }
    if (reached != whole.end()) {
      fail(nodes_[children.back()], "ends at ", reached, ", wanted its parent's end, ",
           whole.end());
    }
  }

  void check_size(const Node& node) const {
    const int32_t width = node.area.x.length;
    const int32_t height = node.area.y.length;
    if (node.type == kWaste && std::min(width, height) < limits_.least_waste) {
      fail(node, "is a waste of ", width, " by ", height, ", wanted at least ", limits_.least_waste,
           " each way");
    }
    if (node.type == kResidual && node.cut != 1)
      fail(node, "is the residual, but its CUT is not 1");
    if (node.type == kResidual && width < limits_.least_waste) {
      fail(node, "is a residual of width ", width, ", wanted at least ", limits_.least_waste);
    }
    if (node.type != kBranch) return;
    if (node.cut == 1 && (width < limits_.least_first_cut || width > limits_.most_first_cut)) {
      fail(node, "is a strip of width ", width, ", wanted ", limits_.least_first_cut, " to ",
           limits_.most_first_cut);
    }
    if (node.cut == 2 && height < limits_.least_second_cut) {
      fail(node, "is a row of height ", height, ", wanted at least ", limits_.least_second_cut);
    }
  }

  void produce(const Node& node) {
    const std::optional<size_t> found = problem_.find_item(node.type);
    if (!found) fail(node, "is item ", node.type, ", which the batch does not list");
    const Item& item = problem_.items[*found];
    if (produced_[*found]) fail(node, "cuts item ", item.id, " a second time");
    if (item.previous_id && !produced_[*problem_.find_item(*item.previous_id)]) {
      fail(node, "cuts item ", item.id, " before item ", *item.previous_id, " of the same stack");
    }
    if (std::minmax(node.area.x.length, node.area.y.length) !=
        std::minmax(item.length, item.width)) {
      fail(node, "measures ", node.area.x.length, " by ", node.area.y.length, ", but item ",
           item.id, " is ", item.length, " by ", item.width);
    }
    produced_[*found] = true;
  }

  void check_defect(const Rectangle& defect) const {
    const auto place = [&] {
      return concat("the defect at (", defect.x.start, ", ", defect.y.start, ")");
    };
    size_t holder = 0;
    while (nodes_[holder].type == kBranch) {
      holder = *std::ranges::partition_point(children_of(holder), [&](uint32_t child) {
        const Node& node = nodes_[child];
        return node.along(node.area).end() <= node.along(defect).start;
      });
      const Node& node = nodes_[holder];
      if (node.along(defect).end() > node.along(node.area).end()) {
        fail(node, "ends in a cut through ", place());
      }
    }
    if (nodes_[holder].type >= 0) fail(nodes_[holder], "is an item, and holds ", place());
  }

  // A waste counts too, if it is the last row and a whole strip.
  int32_t residual_width() const {
    const Node& last = nodes_.back();
    const bool reusable = last.cut == 1 && (last.type == kResidual || last.type == kWaste);
    return reusable ? last.area.x.length : 0;
  }

  const Problem& problem_;
  const Limits& limits_;
  const std::string& file_;
  NumberTable table_;
  std::vector<bool> produced_;
  int32_t num_plates_ = 0;
  std::vector<Node> nodes_;  // Of the current plate, in the file's order.
  std::vector<uint32_t> child_starts_;
  std::vector<uint32_t> children_;
};

class GlassCutting final : public Instance {
 public:
  explicit GlassCutting(const InstanceFiles& files) : problem_(*files[0], *files[1], *files[2]) {}

  Outcome check(const Answer& answer, const Control&) const override {
    return PatternChecker(problem_, answer.text).wasted_area();
  }

 private:
  Problem problem_;
};

const Registration<GlassCutting> registration("glasscut-roadef2018");

}  // namespace
}  // namespace tcsexam::glasscut
