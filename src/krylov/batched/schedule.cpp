#include "krylov/batched/schedule.hpp"

#include <algorithm>

namespace gabbro::impl::batched {
namespace {

// Takes the elements of y in an order in which one thread could compute them, and finds the first level for each.
class Phase {
 public:
  Phase(Schedule& schedule, std::size_t elements, bool in_place, bool many_lanes)
      : schedule_(schedule), ready_(elements), in_place_(in_place), many_lanes_(many_lanes) {}

  void add(i32 target, const std::vector<EliminationTerm>& terms, i32 then) {
    constexpr i32 least_terms = 4;
    if (terms.empty() && then == THEN_NOTHING) return;
    const auto first = static_cast<i32>(schedule_.terms.size());
    EliminationStep step{.target = target, .first_term = first, .end_term = first, .then = THEN_NOTHING};
    i32 level = 0;
    for (const EliminationTerm& term : terms) {
      const i32 needed = std::max(ready_[term.operand], factor_ready(term.factor));
      if (many_lanes_ && needed > level && step.end_term - step.first_term >= least_terms) {
        steps_.push_back({step, level});
        step.first_term = step.end_term;
      }
      level = std::max(level, needed);
      schedule_.terms.push_back(term);
      ++step.end_term;
    }
    step.then = then;
    if (then >= 0) level = std::max(level, factor_ready(then));
    steps_.push_back({step, level});
    ready_[target] = level + 1;
  }

  void finish() {
    std::ranges::stable_sort(steps_, {}, &Timed::level);
    for (std::size_t k = 0; k < steps_.size(); ++k) {
      schedule_.steps.push_back(steps_[k].step);
      if (k + 1 == steps_.size() || steps_[k + 1].level != steps_[k].level) {
        schedule_.level_starts.push_back(static_cast<i32>(schedule_.steps.size()));
      }
    }
  }

 private:
  struct Timed {
    EliminationStep step;
    i32 level;
  };

  [[nodiscard]] i32 factor_ready(i32 slot) const { return in_place_ ? ready_[slot] : 0; }

  Schedule& schedule_;
  std::vector<i32> ready_;  // The first level that may read each element.
  std::vector<Timed> steps_;
  bool in_place_;  // Whether y is the factors.
  bool many_lanes_;
};

i32 diagonal_entry(const SharedPattern& pattern, i32 row) {
  return pattern.offsets[row] + (pattern.rows[row].diagonal - pattern.rows[row].first) / pattern.slot_step;
}

// Entry (i, j) loses l(i, k) u(k, j) for each k below both, and under the diagonal is then divided by u(j, j). A
// diagonal entry that is absent stays zero.
void add_factorization(Schedule& schedule, const SharedPattern& pattern, bool many_lanes) {
  constexpr Index most_terms = Index{1} << 26;
  const std::vector<i32>& slots = pattern.slot_of_entry;
  Phase phase(schedule, pattern.column_of_slot.size(), true, many_lanes);
  std::vector<i32> entry_in_column(pattern.rows.size(), -1);
  std::vector<std::vector<EliminationTerm>> terms;
  for (i32 i = 0; i < pattern.order(); ++i) {
    const i32 first = pattern.offsets[i];
    const i32 end = pattern.offsets[i + 1];
    terms.resize(static_cast<std::size_t>(end - first));
    for (i32 entry = first; entry < end; ++entry) {
      if (!pattern.is_absent(entry)) entry_in_column[pattern.columns[entry]] = entry;
    }
    for (i32 entry = first; entry < end; ++entry) {
      const i32 k = pattern.columns[entry];
      i32 then = k == i ? THEN_INVERT : THEN_NOTHING;
      if (k < i) {
        then = pattern.rows[k].diagonal;
        for (i32 above = diagonal_entry(pattern, k) + 1; above < pattern.offsets[k + 1]; ++above) {
          const i32 target = entry_in_column[pattern.columns[above]];
          if (target >= first) terms[target - first].push_back({.factor = slots[entry], .operand = slots[above]});
        }
      }
      phase.add(slots[entry], terms[entry - first], then);
      terms[entry - first].clear();
    }
    require(std::ssize(schedule.terms) <= most_terms, "ilu0 of this pattern takes more than ", most_terms,
            " products for each system. Use jacobi, or a dense or band factorization");
  }
  phase.finish();
}

// Each row's terms run towards the diagonal, which is the order in which their operands come.
void add_solve(Schedule& schedule, const SharedPattern& pattern, bool lower, bool many_lanes) {
  Phase phase(schedule, pattern.rows.size(), false, many_lanes);
  std::vector<EliminationTerm> terms;
  for (i32 done = 0; done < pattern.order(); ++done) {
    const i32 i = lower ? done : pattern.order() - 1 - done;
    terms.clear();
    for (i32 entry = lower ? pattern.offsets[i] : pattern.offsets[i + 1] - 1; pattern.columns[entry] != i;
         entry += lower ? 1 : -1) {
      terms.push_back({.factor = pattern.slot_of_entry[entry], .operand = pattern.columns[entry]});
    }
    phase.add(i, terms, lower ? THEN_NOTHING : pattern.rows[i].diagonal);
  }
  phase.finish();
}

}  // namespace

Schedule schedule_for(const SharedPattern& pattern, bool ilu0, bool many_lanes) {
  Schedule schedule;
  schedule.level_starts = {0, 0};
  if (ilu0) add_factorization(schedule, pattern, many_lanes);
  schedule.factor_levels = schedule.levels();
  schedule.level_starts.push_back(schedule.level_starts.back());
  if (ilu0) {
    add_solve(schedule, pattern, true, many_lanes);
    add_solve(schedule, pattern, false, many_lanes);
  }
  return schedule;
}

}  // namespace gabbro::impl::batched
