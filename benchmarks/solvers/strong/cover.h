#include "weighting.h"

std::vector<char> strong_search(Cover& cover) {
  return cover_by_weighting(cover.columns, cover.costs, cover.is_chosen);
}
