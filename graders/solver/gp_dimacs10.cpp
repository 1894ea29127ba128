// Graph partitioning into four blocks. The value is the number of edges between blocks.
#include <array>

#include "base/number_list.h"
#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/metis.h"

namespace tcsexam {
namespace {

constexpr int64_t kNumBlocks = 4;
constexpr int64_t kTolerancePercent = 3;

class GraphPartitioning final : public Instance {
 public:
  explicit GraphPartitioning(const InstanceFiles& files) : graph_(read_metis_graph(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    const BigVector<uint8_t> blocks = read_blocks(answer.text, answer.allow_customary);
    int64_t num_cut_ends = 0;
    for (Vertex vertex = 0; vertex < graph_.neighbours.num_rows(); ++vertex) {
      for (const Vertex other : graph_.neighbours[vertex]) {
        num_cut_ends += blocks[vertex] != blocks[other];
      }
    }
    return num_cut_ends / 2;
  }

 private:
  BigVector<uint8_t> read_blocks(const Text& text, bool is_customary) const {
    const PlainBlanks plain(text);
    Scanner in = list_scanner(plain.text(), is_customary);
    BigVector<uint8_t> blocks;
    blocks.reserve(in.room_for(graph_.num_vertices));
    std::array<int64_t, kNumBlocks> sizes{};
    for (Vertex vertex = 0; vertex < graph_.num_vertices; ++vertex) {
      const uint8_t block = in.index("a vertex's block", kNumBlocks, 0);
      blocks.push_back(block);
      ++sizes[block];
    }
    in.end_file();

    const int64_t even_share = (graph_.num_vertices + kNumBlocks - 1) / kNumBlocks;
    const int64_t capacity = even_share * (100 + kTolerancePercent) / 100;
    for (int block = 0; block < kNumBlocks; ++block) {
      if (sizes[block] > capacity) {
        reject(text.name(), ": block ", block, " holds ", sizes[block],
               " vertices, wanted at most ", capacity);
      }
    }
    return blocks;
  }

  MetisGraph graph_;
};

const Registration<GraphPartitioning> registration("gp-dimacs10");

}  // namespace
}  // namespace tcsexam
