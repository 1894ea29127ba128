#include "witness/finding.h"

namespace tcsexam {

void Finding::append(const std::vector<int64_t>& numbers) {
  for (size_t position = 0; position < numbers.size(); ++position) {
    if (position != 0) reason.append(position + 1 < numbers.size() ? ", " : " and ");
    append(numbers[position]);
  }
}

}  // namespace tcsexam
