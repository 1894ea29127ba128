#include "qbf/trace.h"

#include "base/letters.h"
#include "qbf/status.h"

namespace tcsexam::qbf {
namespace {

constexpr uint32_t kStepsBetweenPolls = 1 << 14;

}  // namespace

Trace::Trace(const Text& text, const Control& control)
    : in_(text, Layout::kLines), start_(text.bytes().data()) {
  if (text.bytes().size() > kMaxBytes) {
    reject(text.name(), ": larger than the limit of ", kMaxBytes, " bytes");
  }
  index_lines(control);
  find_conclusion();
  mark_needed_steps(control);
}

void Trace::index_lines(const Control& control) {
  constexpr size_t kShortestStep = sizeof "1 0 0";
  constexpr size_t kMaxReserved = 1 << 24;  // The guess is many times too large as a rule.
  lines_.reserve(in_.room_for(kMaxReserved, kShortestStep));
  for (uint32_t count = 0; in_.next_line(); ++count) {
    if (count % kStepsBetweenPolls == 0) control.poll();
    if (is_letter(in_.peek())) {
      read_remark();
      continue;
    }
    const int64_t id = in_.integer("the id of a step", 1, kMaxInt64);
    if (!lines_.empty() && id <= lines_.back().id) {
      in_.fail("step ", id, " follows step ", lines_.back().id, "; ids must rise");
    }
    const uint32_t begin = in_.position() - start_;
    const uint32_t length = std::min(in_.rest().find('\n'), in_.rest().size());
    lines_.push_back({id, begin, begin + length});
    in_.seek(in_.position() + length);
  }
}

// The trace's own prefix is passed over like a comment: only the formula's counts.
void Trace::read_remark() {
  const char* line = in_.position();
  const char kind = *line;
  if (kind == 'p' && in_.accept("p") && in_.accept("qrp")) classic_ = true;
  const std::string_view rest = in_.skip_line();
  if (kind != 'r' && kind != 'R' && kind != 's') return;
  if (rest.size() < 2 || !is_blank(rest[1])) return;
  const std::optional<bool> verdict = parse_result(rest.substr(1));
  if (!verdict) return;
  if (stated_verdict_ == !*verdict) {
    in_.fail_at(line, "the result ", truth_name(*verdict), " contradicts an earlier one");
  }
  stated_verdict_ = verdict;
}

void Trace::find_conclusion() {
  const std::string& name = in_.text().name();
  if (classic_ && !stated_verdict_) {
    reject(name, ": the proof has no line `r SAT` or `r UNSAT`; it may have been cut short");
  }
  for (uint32_t step = lines_.size(); step-- > 0;) {
    in_.seek(start_ + lines_[step].begin);
    verdict_ = classic_ ? *stated_verdict_ : read_flag();
    if (in_.integer("a literal or 0", kMinInt64, kMaxInt64) != 0) continue;
    if (stated_verdict_ == !verdict_) {
      fail(step, "it concludes ", truth_name(verdict_), ", but the result line says otherwise");
    }
    last_uses_.assign(step + 1, kUnused);
    last_uses_[step] = step;
    return;
  }
  reject(name, ": no step of the proof is the empty clause or the empty cube");
}

void Trace::mark_needed_steps(const Control& control) {
  for (uint32_t step = last_uses_.size(); step-- > 0;) {
    if (step % kStepsBetweenPolls == 0) control.poll();
    if (last_uses_[step] != kUnused) mark_parents(step);
  }
}

// Reads the line from its end, to spare the literals. read() then sees the same parents, or fails.
void Trace::mark_parents(uint32_t step) {
  const char* begin = start_ + lines_[step].begin;
  const char* token = start_ + lines_[step].end;
  for (bool last = true;; last = false) {
    while (token > begin && is_blank(token[-1])) --token;
    if (token == begin) fail(step, "wanted literals, 0, parents and 0");
    while (token > begin && !is_blank(token[-1])) --token;
    in_.seek(token);
    if (last) {
      in_.integer("the end of a step", 0, 0);
      continue;
    }
    const int64_t parent_id = in_.integer("a parent", 0, kMaxInt64);
    if (parent_id == 0) return;
    uint32_t& use = last_uses_[find_parent(step, parent_id)];
    if (use == kUnused) use = step;
  }
}

// Ids rise, so the parent is at most as many lines back as its id is smaller. Few ids are skipped,
// so the search gallops forward from there.
uint32_t Trace::find_parent(uint32_t step, int64_t parent_id) const {
  if (parent_id < id(step)) {
    const size_t first = step - std::min<int64_t>(step, id(step) - parent_id);
    if (id(first) == parent_id) return first;
    size_t width = 1;
    while (first + width < step && id(first + width) < parent_id) width *= 2;
    const std::span<const Line> near(&lines_[first], std::min<size_t>(width, step - first));
    const size_t parent =
        first + (std::ranges::lower_bound(near, parent_id, {}, &Line::id) - near.begin());
    if (id(parent) == parent_id) return parent;
  }
  fail(step, "its parent ", parent_id, " is no earlier step");
}

// A cube may assign a variable that the formula skips. One without a place is left out of every
// step, and what is checked is the proof without it.
void Trace::read(uint32_t step, const Formula& formula, std::vector<Literal>& literals,
                 std::vector<uint32_t>& parents) {
  in_.seek(start_ + lines_[step].begin);
  if (!classic_ && read_flag() != verdict_) {
    fail(step, verdict_ ? "a clause is used among cubes" : "a cube is used among clauses");
  }
  literals.clear();
  const int64_t last = verdict_ ? formula.last_gate() : formula.numbering().last_number();
  while (const int64_t number = in_.integer("a literal", -last, last)) {
    if (const Literal literal = formula.numbering().find(number); literal != kNoLiteral) {
      literals.push_back(literal);
    } else if (!verdict_) {
      fail(step, "the variable ", std::abs(number), " is not in the formula");
    }
  }
  parents.clear();
  while (const int64_t parent_id = in_.integer("a parent", 0, kMaxInt64)) {
    parents.push_back(find_parent(step, parent_id));
  }
  in_.end_line();
}

}  // namespace tcsexam::qbf
