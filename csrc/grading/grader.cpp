#include "grading/grader.h"

namespace tcsexam {

std::map<std::string, Loader>& loaders() {
  static std::map<std::string, Loader> by_name;
  return by_name;
}

}  // namespace tcsexam
