// A Control for a call from Python, which Ctrl-C can stop.
#pragma once

#include <memory>
#include <optional>

#include "base/control.h"

namespace tcsexam {

std::unique_ptr<Control> make_control(double budget, unsigned threads,
                                      std::optional<double> timeout_s,
                                      std::shared_ptr<Cancellation> cancel);

}  // namespace tcsexam
