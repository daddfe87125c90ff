// The general search: A* over labels, with dominance.
//
// A label is one way of reaching a (cell, phase, mode). Each of those keeps a chain of the labels
// that no other dominates: none is as cheap with as much of every budget and, where cells close
// for good, as early. Memory therefore follows the trade-offs that exist, not the budgets' size.
// Modes that differ only in rank (see Standing) share a chain, and are compared likewise.
//
// With `cheapest_only` a chain keeps one label, and for a field all modes share a chain. That is
// quick and its routes are legal, but it may miss some.
#include <algorithm>
#include <bit>

#include "bounds/ceilings.hpp"
#include "bounds/guide.hpp"
#include "search/estimate.hpp"
#include "search/headway.hpp"
#include "search/safe_intervals.hpp"
#include "search/state_index.hpp"
#include "search/stepper.hpp"
#include "search/waiting.hpp"
#include "support/radix_queue.hpp"
#include "support/tolerance.hpp"

namespace rulepath {
namespace {

using LabelId = uint32_t;
constexpr LabelId kNoLabel = 0;

struct Label {
  double cost;
  Cell cell;
  Mode mode;
  uint32_t ticks;  // since the query's tick; those that `move` does not account for were waits
  uint32_t tiebreak;
  LabelId parent;
  MoveIndex move;
  bool dominated = false;
  bool ended = false;       // it has paid its goal's cost
  uint8_t interval = 0;     // where its safe interval ends, modulo kTicksPerChain
  LabelId next = kNoLabel;  // in its chain
};

// A label that is yet to be compared with those of its chain.
struct Candidate {
  Label label;
  uint32_t phase;
  Mode mode;
};

// Safe intervals that end within so many ticks share a chain. Then neighbouring cells mostly share
// a page of the index too.
constexpr Tick kTicksPerChain = 16;
// With fewer labels, all of them are in the processor's cache.
constexpr size_t kCachedLabels = 1 << 13;
constexpr size_t kComparisonsPerState = 16;

// Keys order as the costs do. Most costs that differ only by rounding get the same one.
uint64_t key_of(double cost) {
  const auto bits = std::bit_cast<uint64_t>(cost + 0.0);  // not -0
  return cost < 0x1p32 ? (bits + 512) & ~uint64_t{1023} : bits;
}

class BestFirst {
 public:
  BestFirst(const World& world, const Query& query, Meter& meter)
      : world_(world),
        query_(query),
        meter_(meter),
        stepper_(world, query),
        clocks_(world.board, world.clocks, query.closing_only),
        waiting_(world, query, meter),
        estimate_(world.board, query, meter),
        guide_(query, meter),
        horizon_(std::max(clocks_.horizon(), query.prune ? 0 : world.clocks.last_closing)),
        earlier_is_better_(query.prune && !world.clocks.closing.empty()),
        merges_modes_(query.cheapest_only && query.field),
        chains_(meter, world.board.size,
                !query.board_rules && query.state_limit > world.board.size / 2, query.mode),
        labels_(meter),
        amounts_(meter),
        candidates_(meter),
        candidate_amounts_(meter),
        queue_(meter) {
    if (waiting_.needs_intervals()) intervals_.emplace(world, meter);
  }

  Outcome run() {
    if (query_.field_has_costs) {
      unreached_.emplace(world_, query_, meter_);
      if (unreached_->none_left() || query_.field_has_all_cells) find_ceilings();
    }
    labels_.append(1, Label{});  // kNoLabel
    amounts_.append(budgets_, 0);
    for (size_t i = 0; i < query_.starts.size(); ++i) {
      meter_.work();
      add(candidate({query_.start_cost(i), query_.starts[i], query_.mode, 0, 0, kNoLabel, 0}),
          query_.amounts.data());
    }
    meter_.in_slices(labels_.size() - 1,
                     [&](size_t first, size_t last) { enqueue(1, first + 1, last + 1); });
    LabelId best = kNoLabel;
    double most = kInfinity;  // that a route may cost and still tie with the first one found
    const size_t move_groups = world_.board.exit_groups();
    while (!queue_.empty()) {
      meter_.work(move_groups);
      if (!best && is_past_its_limit()) return {.status = Status::kGaveUp, .states = effort()};
      const RadixQueue::Entry entry = queue_.pop();
      if (best && (labels_[best].tiebreak == 0 || entry.key > key_of(most))) break;
      if (const RadixQueue::Entry* upcoming = queue_.upcoming()) fetch(upcoming->item);
      const Label label = labels_[entry.item];
      if (label.dominated || (best && entry.tie >> 32 >= labels_[best].tiebreak)) continue;
      if (query_.field) settle(label);
      if (query_.earns_states || query_.may_finish) {
        headway_.note(std::bit_cast<double>(entry.key) - label.cost, labels_.size());
      }
      if (label.ended || stepper_.is_goal(label.cell, label.mode)) {
        if (label.ended || query_.goal_cost(label.cell) == 0) {
          if (!best) most = label.cost + tie_margin(label.cost);
          if (label.cost <= most) best = entry.item;
          continue;
        }
        end_on_goal(entry.item);
      }
      if (label.cell != kOutside) expand(entry.item, label);
    }
    if (best) return route_to(best);
    return end(!query_.cheapest_only || misses_nothing() ? Status::kExhausted : Status::kGaveUp);
  }

 private:
  // In states. Where chains are long, comparing labels takes far longer than making them.
  size_t effort() const {
    return std::max(labels_.size() - 1, all_comparisons_ / kComparisonsPerState);
  }

  bool is_past_its_limit() const {
    if (effort() <= query_.state_limit) return false;
    if (query_.earns_states) return !headway_.outruns_a_sweep(effort(), world_.board);
    return !(query_.may_finish && (headway_.is_nearly_there(effort(), query_.state_limit) ||
                                   headway_.outruns_a_bound(effort(), world_.board)));
  }

  // Whether any label of a chain can get wherever another can, at some cost.
  bool misses_nothing() const {
    return budgets_ == 0 && !earlier_is_better_ && !(merges_modes_ && world_.modes) &&
           !stepper_.has_ranks() &&
           (!clocks_.phased() || (waiting_.applies() && waiting_.repeats_from_start()));
  }

  void settle(const Label& label) {
    const double before = query_.field[label.cell];
    query_.field[label.cell] = std::min(before, label.cost);
    if (before < kInfinity || !unreached_ || ceilings_) return;
    unreached_->reached_one();
    if (unreached_->none_left()) find_ceilings();
  }

  void find_ceilings() { ceilings_.emplace(world_, query_, meter_); }

  // Truncation is safe: one search spans fewer than 2^32 ticks.
  uint32_t phase(Tick tick) const {
    if (tick > horizon_) {
      tick = clocks_.period() == 1 ? horizon_ : horizon_ + (tick - horizon_) % clocks_.period();
    }
    return static_cast<uint32_t>(tick);
  }

  Candidate candidate(const Label& label) {
    const Tick tick = query_.tick + label.ticks;
    Candidate made{label, 0, merges_modes_ ? query_.mode : stepper_.standing(label.mode).group};
    if (waiting_.applies()) {
      made.phase = waiting_.local_phase(label.cell, tick);
    } else if (intervals_ && !query_.cheapest_only) {
      const Tick last = intervals_->last_phase(label.cell, tick);
      made.phase = static_cast<uint32_t>(last / kTicksPerChain);
      made.label.interval = static_cast<uint8_t>(last % kTicksPerChain);
    } else if (!query_.cheapest_only) {
      made.phase = phase(tick);
    }
    return made;
  }

  LabelId& chain_of(const Candidate& candidate) {
    return chains_.slot(candidate.label.cell, candidate.phase, candidate.mode);
  }

  // Queues a copy of the label that has paid to end here. The label itself may go on.
  void end_on_goal(LabelId id) {
    Label ended = labels_[id];
    ended.cost += query_.goal_cost(ended.cell);
    ended.ended = true;
    labels_.push_back(ended);
    amounts_.append(budgets_, 0);
    enqueue(labels_.size() - 1, labels_.size() - 1, labels_.size());
  }

  void expand(LabelId id, const Label& label) {
    const Tick tick = query_.tick + label.ticks;
    const bool puts_off_waits = waiting_.applies() && !waiting_.is_worth_it_on(label.cell);
    const size_t first_child = labels_.size();
    if (clocks_.any() && !puts_off_waits && !intervals_) clocks_.set(tick);
    const auto stay = intervals_ ? intervals_->stay(label.cell, tick) : SafeIntervals::Stay{};
    stepper_.each_step(label.cell, label.mode, [&](const Step& step) {
      if (intervals_) {
        intervals_->each_chance(stay, step, [&](Tick waits) { take(id, label, step, waits); });
      } else if (puts_off_waits) {
        const Tick waits = waiting_.before(label.cell, step, tick);
        if (waits != Waiting::kNever) take(id, label, step, waits);
      } else if (!clocks_.any() || clocks_.allows(label.cell, step.to, step.tile)) {
        take(id, label, step, 0);
      }
    });
    if (labels_.size() > kCachedLabels) fetch_chains();
    for (size_t i = 0; i < candidates_.size(); ++i) {
      add(candidates_[i], candidate_amounts_.begin() + i * budgets_);
    }
    candidates_.clear();
    candidate_amounts_.clear();
    enqueue(first_child, first_child, labels_.size());
  }

  // Each of these reads depends on the last. Asking for all candidates at once overlaps the waits.
  void fetch_chains() {
    for (const Candidate& each : candidates_) chains_.fetch(each.label.cell, each.phase, each.mode);
    for (const Candidate& each : candidates_) prefetch(&chain_of(each));
    for (const Candidate& each : candidates_) fetch(chain_of(each));
  }

  void fetch(LabelId id) const {
    prefetch(&labels_[id].cost);
    prefetch(&labels_[id].next);
    prefetch(amounts(id));
  }

  // Makes a candidate of what some waits and then a step lead to, if the budgets allow.
  void take(LabelId id, const Label& label, const Step& step, Tick waits) {
    Amount* const left = candidate_amounts_.room_for(budgets_);
    for (size_t i = 0; i < budgets_; ++i) {
      left[i] = stepper_.after(i, left_after(i, amounts(id)[i], waits), label.cell, step);
      if (left[i] == kRefused) return;
    }
    guide_.follow(label.mode, step.move, step.tile == kNoTile ? kOutside : step.to, step.mode);
    const double cost = cost_after(label, waits) + stepper_.cost(label.cell, step);
    if (ceilings_ && !ceilings_->could_improve(step.to, cost)) return;
    candidate_amounts_.set_end(left + budgets_);
    candidates_.push_back(
        candidate({cost, step.to, step.mode, label.ticks + static_cast<uint32_t>(waits) + 1,
                   label.tiebreak + world_.tiebreak(step.move, step.tile), id,
                   static_cast<MoveIndex>(step.move)}));
  }

  double cost_after(const Label& label, Tick waits) const {
    return waits ? label.cost + static_cast<double>(waits) * waiting_.cost() : label.cost;
  }

  Amount left_after(size_t budget, Amount left, Tick waits) const {
    return waits ? left - waits * world_.budgets[budget].spent_by(waiting_.move(), kNoTile) : left;
  }

  const Amount* amounts(LabelId id) const { return amounts_.begin() + id * budgets_; }

  bool is_same_phase(const Label& a, const Label& b) const {
    const auto [early, late] = std::minmax(a.ticks, b.ticks);
    return late - early >= clocks_.period() && query_.tick + early >= horizon_ &&
           (late - early) % clocks_.period() == 0;
  }

  // The waits that `a` needs to be as late as `b`, of the same chain. Negative if it is later.
  Tick waits_between(const Label& a, const Label& b) const {
    if (intervals_) {
      return intervals_->phase(query_.tick + b.ticks) - intervals_->phase(query_.tick + a.ticks);
    }
    const bool differ = waiting_.applies() && a.ticks != b.ticks && !is_same_phase(a, b);
    return differ ? Tick{b.ticks} - a.ticks : 0;
  }

  bool dominates(const Label& a, const Amount* a_left, const Label& b, const Amount* b_left) const {
    const double margin = tie_margin(b.cost);
    if (a.cost > b.cost + margin || a.interval != b.interval) return false;
    if (query_.cheapest_only) {
      // Of equally cheap labels, the one that has spent least is likely to get farthest.
      return a.cost < b.cost - margin ||
             !std::lexicographical_compare(a_left, a_left + budgets_, b_left, b_left + budgets_);
    }
    if (earlier_is_better_ && a.ticks > b.ticks) return false;
    if (a.mode != b.mode && stepper_.standing(a.mode).rank < stepper_.standing(b.mode).rank)
      return false;
    const Tick waits = waits_between(a, b);
    if (waits < 0 || cost_after(a, waits) > b.cost + margin) return false;
    if (a.tiebreak > b.tiebreak && cost_after(a, waits) >= b.cost - margin) return false;
    for (size_t i = 0; i < budgets_; ++i) {
      const Amount left = left_after(i, a_left[i], waits);
      if (query_.prune ? left < b_left[i] : left != b_left[i]) return false;
    }
    return true;
  }

  // Keeps a label, with those budgets left, unless it is dominated.
  void add(const Candidate& candidate, const Amount* left) {
    Label label = candidate.label;
    LabelId& head = chain_of(candidate);
    for (LabelId id = head; id; id = labels_[id].next) {
      ++comparisons_;
      if (dominates(labels_[id], amounts(id), label, left)) return;
    }
    for (LabelId* link = &head; *link;) {
      Label& rival = labels_[*link];
      rival.dominated = dominates(label, left, rival, amounts(*link));
      if (rival.dominated) {
        *link = rival.next;
      } else {
        link = &rival.next;
      }
    }
    if (labels_.size() == std::numeric_limits<LabelId>::max() / 2) throw OutOfMemory{};
    label.next = std::exchange(head, static_cast<LabelId>(labels_.size()));
    labels_.push_back(label);
    for (const Amount amount : std::span(left, budgets_)) amounts_.push_back(amount);
  }

  Guide::Outlook outlook_of(LabelId id) const {
    const Label& label = labels_[id];
    if (label.ended) return {};
    if (!guide_.guides()) return {estimate_(label.cell, label.mode)};
    const Guide::Outlook outlook = guide_(label.cell, label.mode, amounts(id), label.ticks);
    if (!query_.board_rules || outlook.cost == kInfinity) return outlook;
    return {std::max(outlook.cost, estimate_(label.cell, label.mode))};
  }

  // A guided search takes its newest labels first, so it runs across open ground; an unguided one
  // takes the oldest. Both try a label's earlier moves first, which keeps routes straight.
  // Queues [first, last) of the siblings that run from `eldest` to the newest label.
  void enqueue(size_t eldest, size_t first, size_t last) {
    all_comparisons_ += comparisons_;
    meter_.work(std::exchange(comparisons_, 0) / 8);
    const size_t youngest = labels_.size() - 1;
    const bool guided = guide_.guides() || estimate_.guides();
    const double level = std::bit_cast<double>(queue_.last_key()), margin = tie_margin(level);
    for (size_t id = last; id-- > first;) {
      const Label& label = labels_[id];
      const Guide::Outlook outlook = outlook_of(static_cast<LabelId>(id));
      const double bound = label.cost + outlook.cost;
      if (bound == kInfinity) continue;
      // No route from here costs less than the level reached, whatever this label's bound says.
      const uint64_t key = bound <= level + margin ? queue_.last_key() : key_of(bound);
      const uint64_t tiebreak = label.tiebreak + (bound < level - margin ? 0 : outlook.tiebreak);
      const auto place = static_cast<uint32_t>(guided ? ~(eldest + youngest - id) : id);
      queue_.push({key, tiebreak << 32 | place, static_cast<LabelId>(id)});
    }
  }

  Outcome end(Status status) const { return {.status = status, .states = labels_.size() - 1}; }

  Outcome route_to(LabelId id) const {
    if (waiting_.applies() || intervals_) meter_.charge(labels_[id].ticks);
    const auto wait = static_cast<MoveIndex>(waiting_.move());
    Outcome outcome = route_by_parents(labels_, id, meter_, wait);
    outcome.states = labels_.size() - 1;
    return outcome;
  }

  const World& world_;
  const Query& query_;
  Meter& meter_;
  Stepper stepper_;
  ClockFace clocks_;
  Waiting waiting_;
  std::optional<SafeIntervals> intervals_;
  Estimate estimate_;
  Guide guide_;
  Headway headway_;
  std::optional<CellsToReach> unreached_;
  std::optional<Ceilings> ceilings_;
  Tick horizon_;
  bool earlier_is_better_, merges_modes_;
  StateIndex chains_;
  Growing<Label> labels_;
  Growing<Amount> amounts_;        // budgets_ for each label
  Growing<Candidate> candidates_;  // from the label in hand
  Growing<Amount> candidate_amounts_;
  RadixQueue queue_;
  const size_t budgets_ = query_.amounts.size();
  size_t comparisons_ = 0, all_comparisons_ = 0;  // the first since the meter was told
};

}  // namespace

Outcome best_first(const World& world, const Query& query, Meter& meter) {
  return BestFirst(world, query, meter).run();
}

}  // namespace rulepath
