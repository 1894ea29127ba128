// The outline of a Q-resolution trace: its form, its verdict, and where each step lies.
//
// A step is one line: `id literals 0 parents 0` in classic QRP, which has a line `p qrp`, and
// `id flag literals 0 parents 0` in the compact form, where the flag is 0 for a clause and 1 for a
// cube. Ids rise. Solvers also trace much that their conclusion does not rest on, of both kinds and
// unmarked in classic QRP, so of those steps nothing is read but the id.
#pragma once

#include <optional>
#include <vector>

#include "base/control.h"
#include "qbf/formula.h"

namespace tcsexam::qbf {

class Trace {
 public:
  static constexpr size_t kMaxBytes = size_t{1} << 31;
  static constexpr uint32_t kUnused = UINT32_MAX;

  // Throws Rejection unless the trace has a conclusion and one verdict. The text must outlive it.
  Trace(const Text& text, const Control& control);

  // Whether the trace claims that the formula is true, and so derives cubes.
  bool verdict() const { return verdict_; }
  // Steps are counted from 0. The conclusion is the last one that has no literals.
  uint32_t conclusion() const { return last_uses_.size() - 1; }
  // The last step that needs this one on the way to the conclusion, or kUnused.
  uint32_t last_use(uint32_t step) const { return last_uses_[step]; }
  int64_t id(uint32_t step) const { return lines_[step].id; }
  size_t num_bytes() const { return in_.text().bytes().size(); }

  // Reads a step of a proof about `formula`. Its parents are earlier steps.
  void read(uint32_t step, const Formula& formula, std::vector<Literal>& literals,
            std::vector<uint32_t>& parents);

  template <typename... Parts>
  [[noreturn]] void fail(uint32_t step, const Parts&... parts) const {
    in_.fail_at(start_ + lines_[step].begin, "step ", id(step), ": ", parts...);
  }

 private:
  struct Line {
    int64_t id;
    uint32_t begin;  // Just after the id.
    uint32_t end;
  };

  void index_lines(const Control& control);
  void read_remark();
  void find_conclusion();
  void mark_needed_steps(const Control& control);
  void mark_parents(uint32_t step);
  bool read_flag() { return in_.integer("the flag of a clause or a cube", 0, 1); }
  uint32_t find_parent(uint32_t step, int64_t parent_id) const;

  Scanner in_;
  const char* start_;
  bool classic_ = false;
  std::optional<bool> stated_verdict_;
  bool verdict_ = false;
  BigVector<Line> lines_;
  BigVector<uint32_t> last_uses_;
};

}  // namespace tcsexam::qbf
