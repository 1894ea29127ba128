// Truth tables of up to six inputs, which fit into one word.
#pragma once

#include <array>
#include <cstdint>

namespace tcsexam {

constexpr uint64_t kAllOnes = ~uint64_t{0};

// The table of each input: bit m is set if that input is true in minterm m.
constexpr std::array<uint64_t, 6> kWordInputs = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                 0xffff0000ffff0000, 0xffffffff00000000};

}  // namespace tcsexam
