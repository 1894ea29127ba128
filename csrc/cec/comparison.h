// What a prover found out about two nodes.
#pragma once

#include "cec/certificate.h"
#include "cec/patterns.h"

namespace tcsexam::cec {

enum class Finding { kEqual, kUnequal, kUnknown };

struct Comparison {
  Finding finding = Finding::kUnknown;
  Link link{};        // If equal and certifying.
  Pattern pattern{};  // If unequal.
  bool enumerated = false;
};

}  // namespace tcsexam::cec
