// A parallel loop. Its threads live only as long as the call, so a fork never inherits a pool.
#pragma once

#include <cstddef>
#include <functional>

#include "base/control.h"

namespace tcsexam {

// Calls body(index, worker) for every index below `count`, handed out in rising order, on at most
// control.threads() workers. The caller is worker 0, and keeps polling while it waits for the
// others. After an exception no further index starts, and it is rethrown here.
void parallel_for(const Control& control, size_t count,
                  const std::function<void(size_t index, unsigned worker)>& body);

}  // namespace tcsexam
