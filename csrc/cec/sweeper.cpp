#include "cec/sweeper.h"

#include <algorithm>
#include <cstdlib>

namespace tcsexam::cec {
namespace {

constexpr uint32_t kVisitsBetweenPolls = 1024;
constexpr uint32_t kNone = Classes::kNone;
constexpr uint32_t kPairSize = 2;

}  // namespace

Sweeper::Sweeper(const Network& source, SweepLimits limits, Context& context)
    : source_(source),
      limits_(limits),
      context_(context),
      options_(context.options.tuning.sweep),
      rewriter_(source_, context.certificate),
      classes_(source_, std::exchange(context.keys, {})),
      agenda_(source_),
      budget_(source_, limits, options_),
      refiner_(source_, classes_, context),
      windows_(rewriter_.target(), source_.num_nodes()),
      workers_(source_, rewriter_.target(), context),
      is_built_(source_.num_nodes()) {
  if (context.certificate) deriver_.emplace(context.certificate->log(0));
  for (const OutputPair& pair : source_.outputs) {
    other_outputs_.emplace(node_of(pair.a), node_of(pair.b));
    other_outputs_.emplace(node_of(pair.b), node_of(pair.a));
  }
}

void Sweeper::run() {
  while (true) {
    advance();
    if (!refuted_.empty()) {
      use_counterexamples();
    } else if (!solve_hard_queries()) {
      break;
    }
  }
  if (!open_outputs().empty()) refiner_.flush();
}

std::vector<uint32_t> Sweeper::open_outputs() const {
  std::vector<uint32_t> open;
  for (const OutputPair& pair : source_.outputs) {
    const bool settled = agenda_.is_settled(node_of(pair.a)) && agenda_.is_settled(node_of(pair.b));
    if (!settled || rewriter_.image(pair.a) != rewriter_.image(pair.b)) open.push_back(pair.index);
  }
  return open;
}

Reduction Sweeper::finish() && {
  if (!open_outputs().empty()) context_.keys = classes_.keys();
  return std::move(rewriter_).finish();
}

void Sweeper::advance() {
  for (uint32_t visits = 0; !refiner_.is_due(); ++visits) {
    if (visits % kVisitsBetweenPolls == 0) context_.poll();
    const std::optional<uint32_t> node = agenda_.next();
    if (!node) return;
    visit(*node);
  }
}

void Sweeper::visit(uint32_t node) {
  if (!is_built_[node]) {
    const auto [left, right] = source_.gates[node];
    if (agenda_.wait_for(node_of(right), node) || agenda_.wait_for(node_of(left), node)) return;
    rewriter_.translate(node);
    budget_.inherit(node);
    is_built_[node] = true;
  }
  const uint32_t owner = rewriter_.owner(node_of(image_of(node)));
  if (owner == node) {
    attempt(node);
  } else if (!agenda_.wait_for(owner, node)) {
    rewriter_.follow_owner(node);
    budget_.join(node, owner);
    classes_.remove(node);
    agenda_.settle(node);
  }
}

void Sweeper::attempt(uint32_t node) {
  const uint32_t leader = classes_.leader(node);
  if (leader == kNone) return keep(node);
  if (merge_by_window(node, leader)) return;
  const bool is_crowded = classes_.size(node) > options_.crowded_size;
  uint32_t partner = classes_.size(node) > kPairSize ? find_neighbour(node) : kNone;
  if (partner != kNone) return merge_in_window(node, partner);
  partner = output_partner(node);
  if (partner == kNone) {
    if (is_crowded && !budget_.has_credit()) return keep(node);
    partner = nearest_partner(node);
  }
  if (partner != leader && merge_by_window(node, partner)) return;
  start_query(node, partner);
}

bool Sweeper::merge_by_window(uint32_t node, uint32_t partner) {
  if (!context_.options.methods.windows) return false;
  if (!windows_.proves(image_of(node), candidate(node, partner))) return false;
  merge_in_window(node, partner);
  return true;
}

// The last window has shown the two equal.
void Sweeper::merge_in_window(uint32_t node, uint32_t partner) {
  ++context_.statistics.window_merges;
  merge(node, partner,
        deriver_ ? windows_.link(*deriver_, image_of(node), candidate(node, partner)) : Link{});
}

// A kept node nearby that truth tables prove equal.
uint32_t Sweeper::find_neighbour(uint32_t node) {
  if (!context_.options.methods.windows) return kNone;
  const uint32_t found = windows_.find_equal(node_of(image_of(node)), [&](uint32_t target_node) {
    const uint32_t owner = rewriter_.owner(target_node);
    return agenda_.is_settled(owner) && image_of(owner) == literal_of(target_node);
  });
  return found == WindowProver::kNone ? kNone : rewriter_.owner(found);
}

// What the node has to equal in the end, if it is an output and that one is ready.
uint32_t Sweeper::output_partner(uint32_t node) const {
  const auto entry = other_outputs_.find(node);
  if (entry == other_outputs_.end() || !agenda_.is_settled(entry->second)) return kNone;
  const uint32_t partner = rewriter_.owner(node_of(image_of(entry->second)));
  return classes_.together(node, partner) ? partner : kNone;
}

// The kept member at the nearest level that serves another circuit, or else the leader.
uint32_t Sweeper::nearest_partner(uint32_t node) const {
  const auto level_of = [&](uint32_t member) -> int64_t {
    return rewriter_.target().levels[node_of(image_of(member))];
  };
  uint32_t best = classes_.leader(node);
  int64_t best_distance = best == 0 ? options_.constant_distance : INT64_MAX;
  uint32_t member = classes_.latest(node);
  for (uint32_t count = 0; member != kNone && count < options_.max_partners_considered; ++count) {
    const int64_t distance = std::abs(level_of(member) - level_of(node));
    if (source_.sides[member] != source_.sides[node] && distance < best_distance) {
      best = member;
      best_distance = distance;
    }
    member = classes_.kept_before(member);
  }
  return best;
}

uint64_t Sweeper::work_for(uint32_t node, uint32_t partner, uint64_t pending_work) const {
  const uint64_t work_left = limits_.work - std::min(limits_.work, context_.statistics.work);
  const bool is_crowded = classes_.size(node) > options_.crowded_size;
  return std::min(work_left, budget_.work_for(node, partner, is_paired_output(node, partner),
                                              is_crowded, pending_work));
}

void Sweeper::start_query(uint32_t node, uint32_t partner) {
  const bool is_useful = limits_.thorough || classes_.joins_sides(node);
  if (!is_useful || !context_.options.methods.sat) return keep(node);
  const uint64_t work = work_for(node, partner, num_hard() * options_.quick_work);
  if (work == 0) return keep(node);
  Query query{node, partner, image_of(node), candidate(node, partner),
              std::min(work, options_.quick_work)};
  workers_.solve_quickly(query);
  if (query.result.finding != Finding::kUnknown || work <= options_.quick_work)
    return apply(query, false);
  hard_[workers_.worker_of(node)].emplace(node, std::move(query));
}

void Sweeper::apply(Query& query, bool was_hard) {
  Statistics& statistics = context_.statistics;
  budget_.record(query.node, query.result.finding, query.work,
                 is_paired_output(query.node, query.partner));
  switch (query.result.finding) {
    case Finding::kEqual:
      ++(query.result.enumerated ? statistics.exhaustive_proofs : statistics.sat_merges);
      return merge(query.node, query.partner, query.result.link);
    case Finding::kUnequal:
      ++statistics.sat_refutations;
      if (!was_hard && !budget_.has_credit()) {
        refiner_.add(std::move(query.result.pattern), 0);
        return keep(query.node);
      }
      refuted_.emplace_back(query.node, query.partner);
      return refiner_.add(std::move(query.result.pattern), query.work);
    case Finding::kUnknown:
      ++statistics.sat_failures;
      return keep(query.node);
  }
}

void Sweeper::keep(uint32_t node) {
  classes_.keep(node);
  agenda_.settle(node);
}

void Sweeper::merge(uint32_t node, uint32_t partner, Link link) {
  rewriter_.merge(node, candidate(node, partner), link);
  budget_.join(node, partner);
  budget_.record_merge();
  classes_.remove(node);
  agenda_.settle(node);
}

void Sweeper::use_counterexamples() {
  budget_.record_simulation(refiner_.flush());
  for (const auto& [node, partner] : refuted_) {
    if (classes_.together(node, partner)) {
      keep(node);  // Their values collided in a hash.
    } else {
      agenda_.revisit(node);
    }
  }
  refuted_.clear();
}

size_t Sweeper::num_hard() const {
  size_t count = 0;
  for (const std::map<uint32_t, Query>& queries : hard_) count += queries.size();
  return count;
}

// Takes the lowest query of each worker. False if there was none.
bool Sweeper::solve_hard_queries() {
  if (num_hard() == 0) return false;
  refiner_.search(budget_.wasted_work());
  std::vector<Query> wave;
  for (std::map<uint32_t, Query>& queries : hard_) {
    if (queries.empty()) continue;
    Query query = std::move(queries.extract(queries.begin()).mapped());
    query.work = work_for(query.node, query.partner, 0);
    if (!classes_.together(query.node, query.partner)) {
      agenda_.revisit(query.node);
    } else if (query.work > options_.quick_work) {
      wave.push_back(std::move(query));
    } else {
      query.work = options_.quick_work;
      apply(query, false);
    }
  }
  workers_.solve_together(wave);
  for (Query& query : wave) apply(query, true);
  return true;
}

}  // namespace tcsexam::cec
