// Larger ruins under simulated annealing, as in Christiaens and Vanden Berghe's SISR.
void strong_search(Plan& plan, const Neighbours& near) {
  const double mean_leg = double(plan.length) / plan.map.size;
  for (long long step = 0; has_work_left(); ++step) {
    const double temperature = 0.03 * mean_leg * std::pow(0.01, share_of_time());
    ruin_and_recreate(plan, near, 4,
                      -temperature * std::log((1 + random_below(1 << 20)) / double{1 << 20}));
  }
}
