// The equivalence engine.
#include <unistd.h>

#include <cerrno>
#include <set>
#include <system_error>

#include "bindings/binding.h"
#include "cec/circuit_instance.h"
#include "cec/describe.h"
#include "cec/engine.h"

namespace tcsexam {
namespace {

using namespace py::literals;

cec::TextSink sink_to(int descriptor) {
  return [descriptor](std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = write(descriptor, text.data(), text.size());
      if (written < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category());
      if (written > 0) text.remove_prefix(written);
    }
  };
}

// `solve` is None, or a function that outlives the result.
cec::OutsideSolver outside_solver(py::handle solve) {
  if (solve.is_none()) return {};
  return [solve](const std::vector<int32_t>& clauses, uint64_t conflicts,
                 bool wants_proof) -> cec::OutsideAnswer {
    const py::gil_scoped_acquire gil;
    try {
      const py::bytes bytes(reinterpret_cast<const char*>(clauses.data()),
                            clauses.size() * sizeof(int32_t));
      const py::tuple answer = solve(bytes, conflicts, wants_proof);
      const py::buffer_info numbers = answer[1].cast<py::buffer>().request();
      const auto* first = static_cast<const int32_t*>(numbers.ptr);
      const size_t count = numbers.size * numbers.itemsize / sizeof(int32_t);
      return {answer[0].cast<std::optional<bool>>(), {first, first + count}};
    } catch (py::error_already_set& error) {
      if (!error.matches(py::module_::import("tcsexam_fast._native").attr("Undecided"))) throw;
      throw Undecided(py::str(error.value()));
    }
  };
}

py::dict statistics_to_python(const cec::Statistics& statistics) {
  py::list provers;
  for (const cec::ProverStatistics& prover : statistics.provers) {
    provers.append(py::dict("name"_a = prover.name, "turns"_a = prover.turns,
                            "work"_a = prover.work, "gates_removed"_a = prover.gates_removed,
                            "seconds"_a = prover.seconds));
  }
  return py::dict(
      "provers"_a = provers, "gates"_a = statistics.gates,
      "gates_after_hashing"_a = statistics.gates_after_hashing,
      "gates_left"_a = statistics.gates_left, "sweeps"_a = statistics.sweeps,
      "patterns"_a = statistics.patterns, "window_merges"_a = statistics.window_merges,
      "sat_merges"_a = statistics.sat_merges, "sat_refutations"_a = statistics.sat_refutations,
      "sat_failures"_a = statistics.sat_failures, "conflicts"_a = statistics.conflicts,
      "sat_splits"_a = statistics.sat_splits, "exhaustive_proofs"_a = statistics.exhaustive_proofs,
      "proof_steps"_a = statistics.proof_steps, "work"_a = statistics.work,
      "critical_work"_a = statistics.work - statistics.shared_work,
      "hashing_s"_a = statistics.hashing_s, "simulation_s"_a = statistics.simulation_s,
      "sweeping_s"_a = statistics.sweeping_s, "sat_s"_a = statistics.sat_s,
      "exhaustive_s"_a = statistics.exhaustive_s,
      "outside_solver_s"_a = statistics.outside_solver_s,
      "proof_writing_s"_a = statistics.proof_writing_s);
}

py::dict result_to_python(const cec::Result& result, const Aig& a) {
  const bool differs = result.status == cec::Status::kDifferent;
  const char* status = result.status == cec::Status::kEquivalent ? "equivalent"
                       : differs                                 ? "different"
                                                                 : "undecided";
  return py::dict(
      "status"_a = status, "output"_a = differs ? std::optional(result.output) : std::nullopt,
      "counterexample"_a = differs ? std::optional(cec::counterexample_text(result)) : std::nullopt,
      "open_outputs"_a = py::tuple(py::cast(result.open_outputs)), "has_parts"_a = result.has_parts,
      "reason"_a = to_python(cec::describe(result, a)),
      "statistics"_a = statistics_to_python(result.statistics));
}

py::dict compare(const Aig& a, const Aig& b, const Control& control,
                 std::optional<uint64_t> memory_bytes, const py::object& solve,
                 const std::vector<int>& certificate, const std::set<std::string>& without,
                 uint64_t work_limit, std::optional<uint64_t> round_work) {
  cec::Options options;
  options.methods = {.simulation = !without.contains("simulation"),
                     .windows = !without.contains("windows"),
                     .sat = !without.contains("sat"),
                     .exhaustive = !without.contains("exhaustive")};
  options.disabled = without;
  options.work_limit = work_limit;
  if (round_work) {  // For tests, whose queries are too small for a team.
    options.tuning.query.work_alone = *round_work;
    options.tuning.query.work_alone_per_variable = 0;
    options.tuning.query.team = {*round_work, *round_work, 4 * *round_work};
  }
  options.memory_limit_bytes = memory_bytes;
  options.outside_solver = outside_solver(solve);
  if (!certificate.empty()) {
    options.formula_sink = sink_to(certificate.at(0));
    options.proof_sink = sink_to(certificate.at(1));
  }
  const cec::Result result = [&] {
    const py::gil_scoped_release released;
    return cec::check_equivalence(a, b, options, control);
  }();
  return result_to_python(result, a);
}

uint64_t check_circuit_answer(const Instance& instance, const Text& answer, const Control& control,
                              const py::object& solve) {
  const cec::OutsideSolver solver = outside_solver(solve);
  const py::gil_scoped_release released;
  return dynamic_cast<const cec::CircuitInstance&>(instance).check_circuit(answer, control, solver);
}

const Binding binding([](py::module_& module) {
  module.def("compare_circuits", &compare, "a"_a, "b"_a, "control"_a, "memory_bytes"_a, "solve"_a,
             "certificate"_a, "without"_a = std::set<std::string>(), "work_limit"_a = UINT64_MAX,
             "round_work"_a = py::none());
  module.def("check_circuit_answer", &check_circuit_answer);
});

}  // namespace
}  // namespace tcsexam
