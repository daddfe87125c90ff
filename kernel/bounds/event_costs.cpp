// Dijkstra's search over (stage, event). An edge is a way between events that passes no other.
#include "bounds/event_costs.hpp"

#include "support/cheapest_first.hpp"
#include "support/shared_jobs.hpp"

namespace rulepath {
namespace {

// A row of costs to the events from each event, and last from the nearest start.
std::vector<double> direct_ways(const World& world, const Query& query, Abstraction abstraction,
                                Meter& meter) {
  const std::span<const Cell> events = abstraction.events;
  const size_t count = events.size();
  const std::vector<uint8_t> all_are_barriers(count, 1);
  abstraction.is_barrier = all_are_barriers;
  const Relaxation relaxation{abstraction, {0}};
  meter.charge((count + 1) * count * sizeof(double));
  std::vector<double> ways((count + 1) * count, kInfinity);
  const auto note = [&](size_t to, const CostField& field, Meter& own_meter) {
    for (size_t from = 0; from < count; ++from) ways[from * count + to] = field.costs[events[from]];
    for (size_t i = 0; i < query.starts.size(); ++i) {
      own_meter.work();
      double& least = ways[count * count + to];
      least = std::min(least, query.start_cost(i) + field.costs[query.starts[i]]);
    }
  };
  const size_t field_bytes = world.board.size * CostField::kBytesPerState;
  SharedJobs jobs(count, world.board.size, field_bytes, meter);
  jobs.run([&](Meter& own_meter) {
    BackwardSearch search(world, query, relaxation, nullptr, own_meter);
    while (const std::optional<size_t> to = jobs.next()) {
      note(*to, search.field_to_enter(events[*to]), own_meter);
      own_meter.refund(field_bytes);
    }
  });
  return ways;
}

}  // namespace

std::vector<double> costs_to_enter_events(const World& world, const Query& query,
                                          Abstraction abstraction, Meter& meter) {
  const size_t count = abstraction.events.size(), states = abstraction.stages * count;
  if (states > std::numeric_limits<uint32_t>::max()) throw OutOfMemory{};
  const std::vector<double> ways = direct_ways(world, query, abstraction, meter);
  Growing<double> costs(meter);
  costs.append(states, kInfinity);
  Zeroed<uint8_t> is_settled(meter, states);
  CheapestFirst queue(meter);
  const auto go_on = [&](size_t stage, size_t from, double so_far) {
    meter.work(1 + count / 8);
    for (size_t to = 0; to < count; ++to) {
      const int32_t next = abstraction.stage_after(stage, to);
      if (next < 0) continue;
      const size_t state = static_cast<size_t>(next) * count + to;
      if (const double cost = so_far + ways[from * count + to]; cost < costs[state]) {
        costs[state] = cost;
        queue.push(cost, 0, static_cast<uint32_t>(state));
      }
    }
  };

  std::vector<double> least(count, kInfinity);
  go_on(0, count, 0);
  for (size_t unreached = count; unreached > 0 && !queue.empty();) {
    meter.work();
    const size_t state = queue.pop(), event = state % count;
    if (std::exchange(is_settled[state], 1)) continue;
    unreached -= least[event] == kInfinity;
    least[event] = std::min(least[event], costs[state]);
    go_on(state / count, event, costs[state]);
  }
  return least;
}

}  // namespace rulepath
