#include "cec/certificate.h"

#include <new>
#include <string>

#include "sat/number_writer.h"

namespace tcsexam::cec {
namespace {

uint64_t count_clauses(const Network& miter) {
  return 1 + 3 * uint64_t{miter.num_gates()} + 2 * miter.outputs.size() + 1;
}

}  // namespace

Certificate::Certificate(Network& miter, uint32_t num_logs)
    : first_difference_(miter.num_nodes()),
      num_clauses_(static_cast<uint32_t>(count_clauses(miter))),
      units_(miter.outputs.size()),
      proof_(num_clauses_, num_logs) {
  if (count_clauses(miter) > sat::Proof::kMaxFormulaClauses) throw std::bad_alloc();
  sat::StepId next = kConstantClause + 1;
  miter.definitions.resize(miter.num_nodes());
  for (uint32_t node = miter.first_gate(); node < miter.num_nodes(); ++node, next += 3) {
    miter.definitions[node] = {node, {next, next + 1, next + 2}};
  }
  for (OutputPair& pair : miter.outputs) {
    pair.clauses = {next, next + 1};
    next += 2;
  }
}

sat::StepId Certificate::some_output_differs(std::span<const OutputPair> open) {
  std::vector<Literal> clause;
  for (const OutputPair& pair : open) clause.push_back(difference(pair.index));
  std::vector<sat::StepId> hints = units_;
  for (const OutputPair& pair : open) hints[pair.index] = sat::kNoStep;
  std::erase(hints, sat::kNoStep);
  hints.push_back(num_clauses_);
  return log(0).add(clause, hints);
}

sat::Proof::Written Certificate::write_proof(const TextSink& sink) {
  return proof_.write(refutation_ ? refutation_ : some_output_differs({}), sink);
}

void write_formula(const Network& miter, const TextSink& sink) {
  const uint64_t num_variables = miter.num_nodes() + miter.outputs.size();
  sink("p cnf " + std::to_string(num_variables) + " " + std::to_string(count_clauses(miter)) +
       "\n");
  sat::NumberWriter writer(sink);
  const auto dimacs = [](Literal literal) { return sat::dimacs_of(literal); };
  const auto write_clause = [&](std::initializer_list<Literal> clause) {
    writer.list(clause, dimacs, '\n');
  };
  write_clause({kTrue});
  for (uint32_t node = miter.first_gate(); node < miter.num_nodes(); ++node) {
    const auto [left, right] = miter.gates[node];
    write_clause({literal_of(node, true), left});
    write_clause({literal_of(node, true), right});
    write_clause({literal_of(node), left ^ 1, right ^ 1});
  }
  for (const OutputPair& pair : miter.outputs) {
    const Literal no_difference = literal_of(miter.num_nodes() + pair.index, true);
    write_clause({no_difference, pair.a, pair.b});
    write_clause({no_difference, pair.a ^ 1, pair.b ^ 1});
  }
  for (const OutputPair& pair : miter.outputs) {
    writer.number(sat::dimacs_of(literal_of(miter.num_nodes() + pair.index)));
  }
  write_clause({});
  writer.flush();
}

void assume_constant(sat::Deriver& deriver) {
  deriver.assume(kConstantClause, {kTrue});
}

void assume_gate(sat::Deriver& deriver, const Network& network, uint32_t node) {
  const auto& [name, clauses] = network.definitions[node];
  const auto [left, right] = network.gates[node];
  deriver.assume_gate(clauses, literal_of(name), network.named(left), network.named(right));
}

void assume_link(sat::Deriver& deriver, Link link, Literal x, Literal y) {
  deriver.assume(link.forward, {x ^ 1, y});
  deriver.assume(link.backward, {x, y ^ 1});
}

Link derive_link(sat::Deriver& deriver, Literal x, Literal y) {
  if (x == y) return {};
  const sat::StepId forward = deriver.derive({x ^ 1, y});
  return {forward, deriver.derive({x, y ^ 1})};
}

}  // namespace tcsexam::cec
