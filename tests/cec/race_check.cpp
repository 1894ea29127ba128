// Runs every parallel part of the equivalence engine, for ThreadSanitizer to watch: `make tsan`.
#include <cstdio>
#include <thread>

#include "base/error.h"
#include "cec/engine.h"

namespace {

using namespace tcsexam;

class Multipliers {
 public:
  // Products a * b, or b * a, each with inputs of its own.
  Multipliers(uint32_t width, uint32_t copies, bool swapped) {
    aig.num_inputs = 2 * width * copies;
    for (uint32_t first = 1; first < aig.num_inputs; first += 2 * width) {
      multiply(first + (swapped ? width : 0), first + (swapped ? 0 : width), width);
    }
  }

  // Negates the last output where the inputs alternate.
  void add_fault() {
    Literal trigger = kTrue;
    for (uint32_t node = 1; node <= aig.num_inputs; ++node) {
      trigger = both(trigger, literal_of(node, node % 2));
    }
    aig.outputs.back() = differ(aig.outputs.back(), trigger);
  }

  Aig aig;

 private:
  Literal both(Literal x, Literal y) {
    aig.gates.push_back({x, y});
    return literal_of(aig.num_nodes() - 1);
  }
  Literal either(Literal x, Literal y) { return both(x ^ 1, y ^ 1) ^ 1; }
  Literal differ(Literal x, Literal y) {
    const Literal not_both = both(x, y) ^ 1;
    return both(not_both, either(x, y));
  }

  void multiply(uint32_t first_a, uint32_t first_b, uint32_t width) {
    std::vector<Literal> sum(2 * width, kFalse);
    for (uint32_t row = 0; row < width; ++row) {
      Literal carry = kFalse;
      for (uint32_t bit = 0; bit < width; ++bit) {
        const Literal term = both(literal_of(first_a + row), literal_of(first_b + bit));
        const Literal half = differ(sum[row + bit], term);
        const Literal generated = both(sum[row + bit], term);
        sum[row + bit] = differ(half, carry);
        carry = either(generated, both(half, carry));
      }
      sum[row + width] = carry;
    }
    aig.outputs.insert(aig.outputs.end(), sum.begin(), sum.end());
  }
};

struct Case {
  const char* name;
  uint32_t width;
  uint32_t copies;
  cec::Status expected;
  bool certified = false;
  bool uses_algebra = false;
  bool needs_teams = false;
};

// Algebra would decide the products before any thread starts.
cec::Options without_algebra() {
  cec::Options options;
  options.disabled = {"algebra"};
  return options;
}

constexpr unsigned kThreads = 8;
constexpr std::chrono::milliseconds kTimeToCancel{500};

bool passes(const Case& test) {
  Multipliers a(test.width, test.copies, false);
  Multipliers b(test.width, test.copies, true);
  if (test.expected == cec::Status::kDifferent) b.add_fault();
  cec::Options options = test.uses_algebra ? cec::Options() : without_algebra();
  if (test.certified) options.formula_sink = options.proof_sink = [](std::string_view) {};
  ControlOptions limits;
  limits.threads = kThreads;
  if (test.expected == cec::Status::kUndecided) limits.timeout_s = 1;
  if (test.needs_teams) {
    options.methods.exhaustive = false;
    options.disabled = {"algebra", "diagrams", "ripple", "exhaustive"};
  }
  const cec::Result result = cec::check_equivalence(a.aig, b.aig, options, Control(limits));
  return result.status == test.expected && (!test.needs_teams || result.statistics.sat_splits > 0);
}

bool can_be_cancelled() {
  const auto cancellation = std::make_shared<Cancellation>();
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(kTimeToCancel);
    cancellation->cancel();
  });
  ControlOptions limits;
  limits.threads = kThreads;
  limits.cancellation = cancellation;
  try {
    const Multipliers a(24, 2, false);
    const Multipliers b(24, 2, true);
    cec::check_equivalence(a.aig, b.aig, without_algebra(), Control(limits));
  } catch (const Cancelled&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  const Case cases[] = {{"enumeration", 10, 1, cec::Status::kEquivalent},
                        {"enumeration with a fault", 10, 1, cec::Status::kDifferent},
                        {"workers", 6, 4, cec::Status::kEquivalent},
                        {"workers with a fault", 6, 4, cec::Status::kDifferent},
                        {"certificate", 5, 4, cec::Status::kEquivalent, true},
                        {"algebra", 24, 2, cec::Status::kEquivalent, false, true},
                        {"teams", 7, 2, cec::Status::kEquivalent, false, false, true},
                        {"time limit", 24, 2, cec::Status::kUndecided}};
  bool all_passed = true;
  const auto report = [&](const char* name, bool passed) {
    std::printf("%s: %s\n", name, passed ? "ok" : "FAILED");
    all_passed &= passed;
  };
  for (const Case& test : cases) report(test.name, passes(test));
  report("cancellation", can_be_cancelled());
  return all_passed ? 0 : 1;
}
