// Copies a network node by node into a structurally hashed one, applying proved merges on the way.
//
// Each source node gets an image: a literal of the target with the same function of the inputs. A
// target gate may be replaced by an equal literal only while nothing is built on it, so the target
// never has a cycle, and all that lies above a merge is hashed over the representative.
#pragma once

#include <optional>
#include <vector>

#include "cec/certificate.h"
#include "cec/network.h"

namespace tcsexam::cec {

// A network under construction, with what the provers' heuristics want to know about it.
struct Graph : Network {
  std::vector<uint32_t> levels;
  std::vector<uint32_t> fanouts;
  // Each node's readers, latest first. An edge is twice the reader, plus one for its right fan-in.
  std::vector<uint32_t> last_edges;
  std::vector<uint32_t> previous_edges;  // By edge.
};

class Rewriter {
 public:
  // `certificate` may be null.
  Rewriter(const Network& source, Certificate* certificate);

  const Graph& target() const { return target_; }
  Literal image(Literal literal) const { return images_[node_of(literal)] ^ is_negated(literal); }
  // The source node for which a target node was made.
  uint32_t owner(uint32_t target_node) const { return owners_[target_node]; }

  // Gives a source gate its image, from the final images of its fan-ins.
  void translate(uint32_t node);
  // Records that a source gate's image, which it owns and nothing uses yet, equals `literal`.
  void merge(uint32_t node, Literal literal, Link link);
  // In place of translate(), for a gate that equals a source literal with a final image.
  void substitute(uint32_t node, Literal literal, Link link);
  // Moves a source gate's image along with that of its owner, once that one is final.
  void follow_owner(uint32_t node);

  // Every source gate must have its image.
  Reduction finish() &&;

 private:
  bool fits(uint32_t slot, Gate gate) const;
  uint32_t& slot_of(Gate gate);
  uint32_t& table_slot_of(Gate gate);
  uint32_t add_gate(uint32_t node, Gate gate);
  void assume_image(Literal literal);
  sat::StepId implication(Literal literal) const;
  sat::StepId log_step(std::initializer_list<Literal> clause,
                       std::initializer_list<sat::StepId> hints);
  void link_twin(uint32_t node);
  void define_gate(uint32_t node);
  void link_image(uint32_t node);
  void restate_output(OutputPair& pair);

  const Network& source_;
  Certificate* certificate_;
  std::optional<sat::Deriver> deriver_;
  Graph target_;
  std::vector<Literal> images_;
  std::vector<Link> links_;  // From each source node to its image.
  std::vector<uint32_t> owners_;
  // Target gates by their fan-ins: two slots for each later fan-in, and a table for the rest.
  // The slots are reserved for all nodes, and so never move.
  std::vector<std::array<uint32_t, 2>> first_slots_;
  std::vector<uint32_t> table_;
  size_t num_in_table_ = 0;
};

}  // namespace tcsexam::cec
