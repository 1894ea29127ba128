// Machine reassignment (ROADEF/EURO 2012): four hard rules and five costs.
//
// Processes are visited service by service, and a machine, location or neighbourhood is marked with
// the last service seen there. So no array is cleared between services, and a check reads only one
// entry of the machine move matrix for each process. Every number is below 2^31, and with the
// limits below no cost comes near 2^127.
#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "base/integer_array.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxResources = 1'000;
constexpr int64_t kMaxMachines = 100'000;
constexpr int64_t kMaxProcesses = 10'000'000;
constexpr int64_t kMaxBalances = 1'000;
constexpr uint32_t kNoService = UINT32_MAX;

struct Resource {
  bool transient;
  int64_t load_weight;
};

struct Machine {
  uint32_t neighbourhood;
  uint32_t location;
};

struct Dependency {
  uint32_t needed;
  uint32_t dependent;
  auto operator<=>(const Dependency&) const = default;
};

struct Balance {
  uint32_t first_resource;
  uint32_t second_resource;
  int64_t target;
  int64_t weight;
};

// The machine of each process.
using Assignment = std::vector<uint32_t>;
// An amount for each machine and resource, by rows.
using Amounts = std::vector<int64_t>;

// A list of numbers for each service, stored end to end.
struct ServiceLists {
  std::span<const uint32_t> operator[](size_t service) const {
    return {entries.data() + starts[service], entries.data() + starts[service + 1]};
  }

  std::vector<uint32_t> starts;
  std::vector<uint32_t> entries;
};

int32_t read_amount(Scanner& in, const char* what) {
  return static_cast<int32_t>(in.integer(what, 0, kMaxInt32));
}

class MachineReassignment final : public Instance {
 public:
  explicit MachineReassignment(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    read_resources(in);
    read_machines(in);
    read_services(in);
    read_processes(in);
    read_weights(in);
    in.end_file();
    initial_ = read_assignment(*files[1]);
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const Assignment placed = read_assignment(answer.text);
    const std::string& file = answer.text.name();
    const Amounts usage = checked_usage(file, placed);
    check_conflicts_and_spread(file, placed);
    check_dependencies(file, placed, control);
    return load_cost(usage) + balance_cost(usage) + move_costs(placed);
  }

 private:
  size_t cell(size_t row, size_t resource) const { return row * resources_.size() + resource; }

  void read_resources(Scanner& in) {
    resources_.resize(in.integer("the number of resources", 1, kMaxResources));
    for (Resource& resource : resources_) {
      resource = {in.integer("a transient flag", 0, 1) == 1, read_amount(in, "a load weight")};
    }
  }

  void read_amounts(Scanner& in, const char* what, std::vector<int32_t>& table) const {
    for (size_t left = resources_.size(); left > 0; --left) table.push_back(read_amount(in, what));
  }

  void read_machines(Scanner& in) {
    const size_t count = in.integer("the number of machines", 1, kMaxMachines);
    machine_move_costs_.reserve(in.room_for(count * count));
    while (machines_.size() < count) {
      machines_.push_back(
          {in.index("a neighbourhood", count, 0), in.index("a location", count, 0)});
      read_amounts(in, "a capacity", capacities_);
      read_amounts(in, "a safety capacity", safety_capacities_);
      machine_move_costs_.read(in, count, "a machine move cost", 0, kMaxInt32);
    }
  }

  void read_services(Scanner& in) {
    const uint32_t count = in.integer("the number of services", 1, kMaxProcesses);
    for (uint32_t service = 0; service < count; ++service) {
      least_spreads_.push_back(in.integer("a least spread", 0, machines_.size()));
      for (int32_t left = read_amount(in, "the number of dependencies"); left > 0; --left) {
        dependencies_.push_back({in.index("a service", count, 0), service});
      }
    }
    std::ranges::sort(dependencies_);
    dependencies_.erase(std::ranges::unique(dependencies_).begin(), dependencies_.end());
  }

  void read_processes(Scanner& in) {
    const size_t count = in.integer("the number of processes", 1, kMaxProcesses);
    std::vector<uint32_t> services;
    demands_.reserve(in.room_for(count * resources_.size()));
    while (services.size() < count) {
      services.push_back(in.index("a service", least_spreads_.size(), 0));
      read_amounts(in, "a demand", demands_);
      process_move_costs_.push_back(read_amount(in, "a process move cost"));
    }
    auto& [starts, entries] = members_;
    starts.resize(least_spreads_.size() + 1);
    for (const uint32_t service : services) ++starts[service];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    entries.resize(count);
    for (uint32_t process = count; process-- > 0;) entries[--starts[services[process]]] = process;
  }

  void read_weights(Scanner& in) {
    balances_.resize(in.integer("the number of balance costs", 0, kMaxBalances));
    for (Balance& balance : balances_) {
      balance = {in.index("a resource", resources_.size(), 0),
                 in.index("a resource", resources_.size(), 0), read_amount(in, "a balance target"),
                 read_amount(in, "a balance weight")};
    }
    process_move_weight_ = read_amount(in, "the weight of process moves");
    service_move_weight_ = read_amount(in, "the weight of service moves");
    machine_move_weight_ = read_amount(in, "the weight of machine moves");
  }

  Assignment read_assignment(const Text& text) const {
    Scanner in(text, Layout::kFree);
    Assignment placed(process_move_costs_.size());
    for (uint32_t& machine : placed) machine = in.index("a process's machine", machines_.size(), 0);
    in.end_file();
    return placed;
  }

  void add_demand(Amounts& amounts, size_t machine, size_t process) const {
    for (size_t resource = 0; resource < resources_.size(); ++resource) {
      amounts[cell(machine, resource)] += demands_[cell(process, resource)];
    }
  }

  Amounts checked_usage(const std::string& file, const Assignment& placed) const {
    Amounts usage(capacities_.size());
    Amounts vacated(capacities_.size());
    for (size_t process = 0; process < placed.size(); ++process) {
      add_demand(usage, placed[process], process);
      if (placed[process] != initial_[process]) add_demand(vacated, initial_[process], process);
    }
    for (size_t machine = 0; machine < machines_.size(); ++machine) {
      for (size_t resource = 0; resource < resources_.size(); ++resource) {
        const size_t here = cell(machine, resource);
        const int64_t held = resources_[resource].transient ? vacated[here] : 0;
        if (usage[here] + held <= capacities_[here]) continue;
        reject(file, ": machine ", machine, " needs ", usage[here] + held, " of resource ",
               resource, held > 0 ? concat(" (", held, " of it transient)") : "",
               ", above its capacity of ", capacities_[here]);
      }
    }
    return usage;
  }

  void check_conflicts_and_spread(const std::string& file, const Assignment& placed) const {
    std::vector<uint32_t> machine_marks(machines_.size(), kNoService);
    std::vector<uint32_t> location_marks(machines_.size(), kNoService);
    for (uint32_t service = 0; service < least_spreads_.size(); ++service) {
      uint32_t spread = 0;
      for (const uint32_t process : members_[service]) {
        const uint32_t machine = placed[process];
        if (std::exchange(machine_marks[machine], service) == service) {
          const auto machine_of = [&](uint32_t other) { return placed[other]; };
          reject(file, ": processes ", *std::ranges::find(members_[service], machine, machine_of),
                 " and ", process, " of service ", service, " share machine ", machine);
        }
        spread += std::exchange(location_marks[machines_[machine].location], service) != service;
      }
      if (spread < least_spreads_[service]) {
        reject(file, ": service ", service, " runs in ", spread, " location(s), wanted at least ",
               least_spreads_[service]);
      }
    }
  }

  ServiceLists neighbourhoods_of_services(const Assignment& placed) const {
    ServiceLists lists{{0}, {}};
    std::vector<uint32_t> marks(machines_.size(), kNoService);
    for (uint32_t service = 0; service < least_spreads_.size(); ++service) {
      for (const uint32_t process : members_[service]) {
        const uint32_t neighbourhood = machines_[placed[process]].neighbourhood;
        if (std::exchange(marks[neighbourhood], service) != service) {
          lists.entries.push_back(neighbourhood);
        }
      }
      lists.starts.push_back(lists.entries.size());
    }
    return lists;
  }

  void check_dependencies(const std::string& file, const Assignment& placed,
                          const Control& control) const {
    constexpr size_t kPollInterval = 1024;
    const ServiceLists neighbourhoods = neighbourhoods_of_services(placed);
    std::vector<uint32_t> marks(machines_.size(), kNoService);
    uint32_t marked = kNoService;
    size_t num_checked = 0;
    for (const auto [needed, dependent] : dependencies_) {
      if (++num_checked % kPollInterval == 0) control.poll();
      if (std::exchange(marked, needed) != needed) {
        for (const uint32_t neighbourhood : neighbourhoods[needed]) marks[neighbourhood] = needed;
      }
      for (const uint32_t neighbourhood : neighbourhoods[dependent]) {
        if (marks[neighbourhood] == needed) continue;
        reject(file, ": service ", dependent, " runs in neighbourhood ", neighbourhood,
               " without service ", needed, ", on which it depends");
      }
    }
  }

  Int128 load_cost(const Amounts& usage) const {
    Int128 cost = 0;
    for (size_t machine = 0; machine < machines_.size(); ++machine) {
      for (size_t resource = 0; resource < resources_.size(); ++resource) {
        const size_t here = cell(machine, resource);
        const int64_t excess = std::max<int64_t>(usage[here] - safety_capacities_[here], 0);
        cost += Int128{resources_[resource].load_weight} * excess;
      }
    }
    return cost;
  }

  Int128 balance_cost(const Amounts& usage) const {
    const auto unused = [&](size_t here) { return capacities_[here] - usage[here]; };
    Int128 cost = 0;
    for (const Balance& balance : balances_) {
      for (size_t machine = 0; machine < machines_.size(); ++machine) {
        const int64_t lack = balance.target * unused(cell(machine, balance.first_resource)) -
                             unused(cell(machine, balance.second_resource));
        cost += Int128{balance.weight} * std::max<int64_t>(lack, 0);
      }
    }
    return cost;
  }

  Int128 move_costs(const Assignment& placed) const {
    int64_t process_moves = 0;
    int64_t machine_moves = 0;
    int64_t most_moved = 0;
    for (size_t service = 0; service < least_spreads_.size(); ++service) {
      int64_t num_moved = 0;
      for (const uint32_t process : members_[service]) {
        const bool moved = placed[process] != initial_[process];
        num_moved += moved;
        process_moves += moved ? process_move_costs_[process] : 0;
        machine_moves +=
            machine_move_costs_[initial_[process] * machines_.size() + placed[process]];
      }
      most_moved = std::max(most_moved, num_moved);
    }
    return process_move_weight_ * process_moves + service_move_weight_ * most_moved +
           machine_move_weight_ * machine_moves;
  }

  std::vector<Resource> resources_;
  std::vector<Machine> machines_;
  std::vector<int32_t> capacities_;
  std::vector<int32_t> safety_capacities_;
  IntegerArray machine_move_costs_;
  std::vector<uint32_t> least_spreads_;
  std::vector<Dependency> dependencies_;  // Sorted by the needed service.
  ServiceLists members_;
  std::vector<int32_t> demands_;
  std::vector<int32_t> process_move_costs_;
  std::vector<Balance> balances_;
  Int128 process_move_weight_;
  Int128 service_move_weight_;
  Int128 machine_move_weight_;
  Assignment initial_;
};

const Registration<MachineReassignment> registration("mr-roadef2012");

}  // namespace
}  // namespace tcsexam
