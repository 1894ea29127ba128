// Weighted partial MaxSAT. The value is the weight of the soft clauses that the assignment fails.
//
// Instances are WCNF with a header, or in the later form that has none and marks hard clauses `h`.
// Solvers are promised a header with a top weight and one clause to a line, so every other form is
// rewritten for them.
#include <algorithm>
#include <utility>

#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "base/wording.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxVariables = (1 << 30) - 1;
constexpr Int128 kMaxWeight = std::numeric_limits<uint64_t>::max();
constexpr Int128 kMaxTop = Int128{1} << 99;

// Clauses lie end to end. A literal is 2 * variable + negated, and variable 0 is never true.
class Clauses {
 public:
  void reserve(size_t count) { codes_.reserve(count); }
  void add_literal(int64_t number) { codes_.push_back(2 * std::abs(number) + (number < 0)); }
  // Marks the last literal, after giving an empty clause one that is never true.
  void close() {
    if (codes_.empty() || codes_.back() & kLast) codes_.push_back(0);
    codes_.back() |= kLast;
  }

  // Calls visit(clause, failed) for each literal, where `failed` holds at the last literal of a
  // clause that has no true one. There is no branch that depends on the assignment.
  template <typename Visit>
  void evaluate(const std::vector<uint8_t>& truth, Visit visit) const {
    size_t clause = 0;
    uint32_t satisfied = 0;
    for (const uint32_t code : codes_) {
      const uint32_t last = code / kLast;
      satisfied |= truth[code & ~kLast];
      visit(clause, last & ~satisfied);
      satisfied &= ~last;
      clause += last;
    }
  }

  // Calls visit(clause, text) for each clause in a range, with its literals as WCNF has them.
  template <typename Visit>
  void spell(size_t first, size_t stop, Visit visit) const {
    size_t clause = 0;
    std::string text;
    for (const uint32_t code : codes_) {
      const uint32_t variable = (code & ~kLast) / 2;
      if (clause >= first && variable != 0) text += concat(code % 2 ? "-" : "", variable, " ");
      if (!(code & kLast)) continue;
      if (clause >= first) visit(clause, text + "0");
      if (++clause == stop) return;
      text.clear();
    }
  }

 private:
  static constexpr uint32_t kLast = uint32_t{1} << 31;

  BigVector<uint32_t> codes_;
};

// Where the last line of one kind goes on after its letter. Indented lines count only if there is
// no other, since a log may quote them.
struct LastLine {
  void offer(const char* position, bool is_indented) {
    if (rest != nullptr && is_indented && !indented) return;
    rest = position;
    indented = is_indented;
  }

  const char* rest = nullptr;
  bool indented = false;
};

struct AnswerLines {
  explicit AnswerLines(Scanner& in) {
    bool follows_values = false;
    for (const char* start = in.position(); in.next_line(); in.skip_line()) {
      const bool indented = in.position() != start && in.position()[-1] != '\n';
      const std::string_view kind = in.word("a word");
      const bool goes_on = std::exchange(follows_values, kind == "v");
      if (kind.size() != 1 || !in.has_token()) continue;
      const char* rest = in.position();
      if (kind == "s") status.offer(rest, indented);
      if (kind == "v") values.offer(rest, indented);
      if (values.rest == rest && (!goes_on || first_of_values == nullptr)) first_of_values = rest;
      if (kind == "o" && parse_integer(in.word("a cost"))) cost.offer(rest, indented);
    }
  }

  LastLine status, cost, values;
  const char* first_of_values = nullptr;  // Signed literals may take several lines in a row.
};

class MaxSat final : public Instance {
 public:
  explicit MaxSat(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kLines);
    if (!in.next_line('c')) in.fail_wanting("the line `p wcnf` or a clause");
    hard_.reserve(in.room_for(kMaxInt64));
    soft_.reserve(in.room_for(kMaxInt64));
    has_header_ = in.accept("p");
    is_as_promised_ = has_header_;
    const char* header = in.position();
    const int64_t promised = has_header_ ? read_header(in) : 0;
    int64_t found = 0;
    for (; in.next_line('c') && (is_weighted_ || in.peek() != '%'); ++found) read_clause(in);
    if (has_header_ && found != promised) {
      in.fail_at(header, "the header has ", counted(promised, "clause"), ", but ", found,
                 " follow");
    }
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner in(plain.text(), Layout::kLines);
    const AnswerLines lines(in);
    if (lines.status.rest != nullptr) {
      in.seek(lines.status.rest);
      if (in.skip_line() == "UNSATISFIABLE") {
        in.fail_at(lines.status.rest, "the status is UNSATISFIABLE, wanted an assignment");
      }
    }
    if (lines.values.rest == nullptr) reject(answer.text.name(), ": no `v` line has an assignment");
    if (lines.cost.rest == nullptr) reject(answer.text.name(), ": no `o` line has a cost");

    in.seek(lines.values.rest);
    const bool has_literals = lists_literals(in, lines.first_of_values);
    if (has_literals && !answer.allow_customary) {
      in.fail("found signed literals, wanted a digit 0 or 1 for each variable");
    }
    const std::vector<uint8_t> truth =
        has_literals ? read_literals(in, lines.first_of_values) : read_assignment(in);
    require_hard_clauses(truth, in);
    Int128 cost = 0;
    soft_.evaluate(truth,
                   [&](size_t clause, uint64_t failed) { cost += weights_[clause] & -failed; });
    in.seek(lines.cost.rest);
    const std::string_view declared = in.word("a cost");
    if (parse_integer(declared) != cost) {
      in.fail("the cost is declared as ", quote(declared), ", but the assignment costs ", cost);
    }
    return Outcome(cost).remark(has_literals ? "read as signed literals" : "");
  }

  std::string_view remark() const override {
    return has_header_ && !has_top_ ? "the instance has no top weight, so all clauses are soft"
                                    : "";
  }

  std::optional<std::string> for_solver() const override {
    if (is_as_promised_) return std::nullopt;
    Int128 total = 0;
    for (const uint64_t weight : weights_) total += weight;
    const std::string top = to_text(total + 1);
    std::string text =
        concat("p wcnf ", num_variables_, " ", num_hard_ + weights_.size(), " ", top, "\n");
    hard_.spell(0, num_hard_,
                [&](size_t, const std::string& literals) { text += top + " " + literals + "\n"; });
    soft_.spell(0, weights_.size(), [&](size_t clause, const std::string& literals) {
      text += to_text(weights_[clause]) + " " + literals + "\n";
    });
    return text;
  }

 private:
  // Returns the number of clauses. Without a top weight all are soft, and in CNF each weighs 1.
  int64_t read_header(Scanner& in) {
    is_weighted_ = !in.accept("cnf");
    if (is_weighted_) in.expect("wcnf");
    num_variables_ = in.integer("the number of variables", 0, kMaxVariables);
    const int64_t num_clauses = in.integer("the number of clauses", 0, kMaxInt64);
    is_as_promised_ = has_top_ = is_weighted_ && in.has_token();
    if (has_top_) top_ = read_weight(in, "the top weight", kMaxTop);
    hard_mark_ = to_text(top_) + " ";
    in.end_line();
    return num_clauses;
  }

  static Int128 read_weight(Scanner& in, const char* what, Int128 most) {
    const std::string_view token = in.word(what);
    const std::optional<Int128> weight = parse_integer(token);
    if (!weight || *weight < 0 || *weight > most) {
      in.fail("found ", quote(token), ", wanted ", what, " (0 to ", most, ")");
    }
    return *weight;
  }

  // Whether the clause is hard. If not, its weight is recorded.
  bool read_kind(Scanner& in) {
    if (!is_weighted_) {
      weights_.push_back(1);
      return false;
    }
    if (in.rest().starts_with(hard_mark_)) {
      in.seek(in.position() + hard_mark_.size());
      return true;
    }
    if (!has_header_ && in.peek() == 'h' && in.accept("h")) return true;
    const Int128 weight = read_weight(in, "a weight", has_top_ ? kMaxTop : kMaxWeight);
    if (weight >= top_) return true;
    if (weight > kMaxWeight) in.fail("a soft weight is above the limit of ", kMaxWeight);
    weights_.push_back(weight);
    return false;
  }

  void read_clause(Scanner& in) {
    const bool hard = read_kind(in);
    Clauses& clauses = hard ? hard_ : soft_;
    num_hard_ += hard;
    while (true) {
      // Without the header's count, a lost 0 would join two clauses unnoticed.
      if (!in.has_token()) [[unlikely]] {
        if (!has_header_ || !in.next_line('c')) in.fail_wanting("the 0 that ends a clause");
        is_as_promised_ = false;
      }
      const int64_t number = in.integer("a literal", -kMaxVariables, kMaxVariables);
      if (number == 0) break;
      if (std::abs(number) > num_variables_) {
        if (has_header_)
          in.fail("found the literal ", number, ", but the header has ",
                  counted(num_variables_, "variable"));
        num_variables_ = std::abs(number);
      }
      clauses.add_literal(number);
    }
    clauses.close();
    if (in.peek() == 'c') {
      in.skip_line();
    } else {
      in.end_line();
    }
  }

  // Literals name each variable, so they have a sign or the number 2 unless there is only one.
  static bool lists_literals(Scanner in, const char* first) {
    const std::string_view last = in.skip_line();
    const std::string_view lines(first, last.data() + last.size());
    const bool has_blanks = lines.find_first_of(" \t") != lines.npos;
    return lines.starts_with('-') || (has_blanks && lines.find_first_of("-2") != lines.npos);
  }

  std::vector<uint8_t> read_literals(Scanner& in, const char* first) const {
    const char* last = in.position();
    in.seek(first);
    if (in.room_for(num_variables_) < static_cast<size_t>(num_variables_)) {
      in.fail("the file is too short for ", counted(num_variables_, "literal"));
    }
    std::vector<uint8_t> truth(2 * (1 + num_variables_), 0);
    int64_t count = 0;
    do {
      while (in.has_token()) {
        const int64_t literal = in.integer("a literal", -num_variables_, num_variables_);
        const size_t code = 2 * std::abs(literal);
        if (literal == 0) continue;
        if (truth[code] || truth[code + 1]) in.fail("variable ", code / 2, " is set twice");
        truth[code + (literal < 0)] = 1;
        ++count;
      }
    } while (in.position() < last && in.next_line() && in.accept("v"));
    if (count != num_variables_)
      in.fail("the assignment has ", count, " literals, wanted ", num_variables_);
    return truth;
  }

  // Whether each literal is true. It grows with the line, whatever the header promised.
  std::vector<uint8_t> read_assignment(Scanner& in) const {
    std::vector<uint8_t> truth(2 * (1 + in.room_for(num_variables_, 1)), 0);
    int64_t count = 0;
    while (in.has_token()) {
      const std::string_view digits = in.word("an assignment");
      for (const char digit : digits) {
        if (digit != '0' && digit != '1') {
          in.fail("found ", quote({&digit, 1}), " for variable ", count + 1, ", wanted 0 or 1");
        }
        if (++count <= num_variables_) truth[2 * count + (digit == '0')] = 1;
      }
    }
    if (count != num_variables_) {
      in.fail("the assignment has ", count, " values, wanted ", num_variables_);
    }
    return truth;
  }

  void require_hard_clauses(const std::vector<uint8_t>& truth, const Scanner& in) const {
    constexpr size_t kShownBytes = 80;
    hard_.evaluate(truth, [&](size_t clause, uint32_t failed) {
      if (!failed) return;
      hard_.spell(clause, clause + 1, [&](size_t, const std::string& literals) {
        in.fail("hard clause ", clause + 1, " is false: ", literals.substr(0, kShownBytes),
                literals.size() > kShownBytes ? "..." : "");
      });
    });
  }

  bool has_header_;
  bool has_top_ = false;
  bool is_weighted_ = true;
  bool is_as_promised_;
  int64_t num_variables_ = 0;
  Int128 top_ = kMaxTop;
  std::string hard_mark_ = "h ";  // How nearly every hard clause starts.
  size_t num_hard_ = 0;
  Clauses hard_;
  Clauses soft_;
  BigVector<uint64_t> weights_;
};

const Registration<MaxSat> registration("maxsat-mse");

}  // namespace
}  // namespace tcsexam
