#include "cec/algebra/closure.h"

#include <algorithm>
#include <numeric>

namespace tcsexam::cec {
namespace {

constexpr int kLayersOfReaders = 3;

}  // namespace

Closure::Closure(const CellGraph& graph, Meter& meter)
    : graph_(graph), meter_(meter), starts_(graph.num_nodes() + 1), is_closed_(graph.num_nodes()) {
  const auto for_each_edge = [&](auto visit) {
    for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
      for (const Literal leaf : graph[node].leaves()) visit(node_of(leaf), node);
    }
  };
  for_each_edge([&](uint32_t leaf, uint32_t) { ++starts_[leaf]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  readers_.resize(starts_.back());
  for_each_edge([&](uint32_t leaf, uint32_t node) { readers_[--starts_[leaf]] = node; });
}

void Closure::pop_down_to(size_t size) {
  sources_.resize(size);
  if (marks_.size() <= size) return;
  for (; closed_.size() > marks_[size]; closed_.pop_back()) is_closed_[closed_.back()] = false;
  marks_.resize(size);
}

std::vector<uint32_t> Closure::surroundings(size_t first_source) {
  if (first_source >= sources_.size()) return {};
  while (marks_.size() < sources_.size()) {
    marks_.push_back(closed_.size());
    close(sources_[marks_.size() - 1]);
  }
  std::vector<uint32_t> nodes(closed_.begin() + marks_[first_source], closed_.end());
  size_t next = 0;
  for (int layer = 0; layer < kLayersOfReaders; ++layer) {
    for (const size_t end = nodes.size(); next < end; ++next) {
      for (const uint32_t reader : readers_of(nodes[next])) {
        meter_.spend(1);
        if (!is_closed_[reader]) nodes.push_back(reader);
      }
    }
  }
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

void Closure::close(uint32_t node) {
  const auto add = [&](uint32_t each) {
    if (!is_closed_[each]) closed_.push_back(each);
    is_closed_[each] = true;
  };
  const auto is_closed = [&](Literal leaf) -> bool { return is_closed_[node_of(leaf)]; };
  size_t next = closed_.size();
  for (add(node); next < closed_.size(); ++next) {
    for (const uint32_t reader : readers_of(closed_[next])) {
      meter_.spend(1);
      if (std::ranges::all_of(graph_[reader].leaves(), is_closed)) add(reader);
    }
  }
}

}  // namespace tcsexam::cec
