// A solver for test_timing.py. Standard input names the work and its amount.
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

const auto start = std::chrono::steady_clock::now();

double elapsed_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Each step depends on the one before, and on a random word of the table.
uint64_t walk(long steps, size_t table_bytes) {
  std::vector<uint64_t> table(table_bytes / sizeof(uint64_t), 1);
  const size_t mask = table.size() - 1;
  uint64_t state = 1;
  while (steps-- > 0) state = state * 6364136223846793005 + table[state >> 32 & mask]++;
  return state;
}

// Until it is killed, each process keeps the time in its own word of standard output. That is a
// file, so writing it does not wake the launcher.
void outstay(long processes) {
  constexpr double kMaxSeconds = 10, kBeatSeconds = 20e-6;
  long number = 0;
  while (number + 1 < processes && fork() != 0) ++number;
  for (double now = 0; now < kMaxSeconds; now = elapsed_s()) {
    if (pwrite(STDOUT_FILENO, &now, sizeof now, number * sizeof now) < 0) return;
    while (elapsed_s() < now + kBeatSeconds) continue;
  }
}

}  // namespace

int main() {
  char work[16];
  long amount;
  if (std::scanf("%15s %ld", work, &amount) != 2) return 1;
  if (std::strcmp(work, "outstay") == 0) outstay(amount);
  const uint64_t state = walk(amount, std::strcmp(work, "memory") == 0 ? 32 << 20 : 4 << 10);
  std::printf("%u\n", static_cast<unsigned>(state >> 40));
  std::fprintf(stderr, "%.9f\n", elapsed_s());
}
