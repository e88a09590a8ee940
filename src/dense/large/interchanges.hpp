// The interchanges that LU's steps make in the columns to their left. The host makes them, since those columns would
// otherwise cross the link twice more.
#pragma once

#include "dense/large/lane.hpp"

namespace gabbro::impl::dense::large {

class LeftInterchanges {
 public:
  LeftInterchanges(const Problem& problem, const Plan& plan, const Progress& progress);

  // During the last pass: makes those of all earlier passes in each block, once that is no longer fetched.
  void begin(Crew& crew);

  // When the lanes have ended: makes the rest, and returns LAPACK's pivots.
  AnyView finish();

 private:
  void take_pivots(Index first_step, Index end_step);
  void interchange(Index first_col, Index end_col, Index first, Index end);

  const AnyView& a_;
  const Plan& plan_;
  const Progress& progress_;
  Index early_steps_;
  std::vector<i32> pivots_;
  std::unique_ptr<Queue> host_;
};

}  // namespace gabbro::impl::dense::large
