// The contract between the engine and a grader of solver answers.
//
// A grader is a subclass of Instance. Its constructor parses an instance, and check() judges one
// answer. Both throw Rejection: from the constructor it means broken task data, from check() an
// invalid answer. One line registers it:
//
//   const Registration<BinPacking> registration("bpp-bpplib");
#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/control.h"
#include "base/error.h"
#include "base/text.h"

namespace tcsexam {

// The files of an instance, in the order of its task. They do not outlive the constructor.
using InstanceFiles = std::vector<const Text*>;

struct Answer {
  const Text& text;
  // Further files that the task asks of a solver, such as a proof.
  std::vector<const Text*> attachments;
  // The task's parameters that were given, by the caller or by the instance's anchors.
  std::map<std::string, std::string> params;
  // Whether the field's customary answer file passes too, beside the task's own format.
  bool allow_customary = false;
};

// What check() returns when it has not rejected. The value comes from the checked answer.
struct Outcome {
  Outcome(std::integral auto number) : value(Int128{number}) {}
  Outcome(Int128 number) : value(number) {}
  Outcome(double number) : value(number) {}

  // A well-formed answer that does not solve the instance.
  static Outcome unsolved(Outcome outcome, std::string reason) {
    outcome.solved = false;
    outcome.reason = std::move(reason);
    return outcome;
  }

  // Tells the reader of the verdict how the answer was read, or what in it was not used.
  Outcome& remark(std::string_view text);
  // A value that the file states is never believed, but a difference is worth a remark.
  Outcome& compare_with_stated(std::string_view stated);

  std::variant<Int128, double> value;
  bool solved = true;
  std::string reason;
};

class Instance {
 public:
  virtual ~Instance() = default;

  // Safe from many threads at once. Throws Undecided when the budget runs out.
  virtual Outcome check(const Answer& answer, const Control& control) const = 0;

  // The first file as solvers are promised it, if it was given in another format.
  virtual std::optional<std::string> for_solver() const { return std::nullopt; }

  // What the instance states and the task does not use. Each accepting verdict repeats it.
  virtual std::string_view remark() const { return {}; }
};

using Loader = std::unique_ptr<Instance> (*)(const InstanceFiles&);

// Filled while the library loads, and constant from then on.
std::map<std::string, Loader>& loaders();

template <std::derived_from<Instance> Grader>
struct Registration {
  explicit Registration(const char* name) {
    loaders()[name] = [](const InstanceFiles& files) -> std::unique_ptr<Instance> {
      return std::make_unique<Grader>(files);
    };
  }
};

}  // namespace tcsexam
