// What stands behind a solver's handle: anything that can solve for the columns of B.
#pragma once

#include <gabbro/solve.h>

#include <functional>
#include <gabbro/types.hpp>
#include <string>
#include <vector>

namespace gabbro::impl::solve {

// The views are checked against op(A), and lie on the device or on the host. Only a single column has a guess, which is
// x itself or apart from it. Where the options' limits are zero, the solver's hold.
struct Request {
  gabbro_matrix_view b;
  gabbro_matrix_view x;
  gabbro_solve_options options;
  std::function<bool(Index, double)> cancels{};  // The options' monitor, if there is one.
};

// As gabbro_attempt.
struct Attempt {
  gabbro_method method = GABBRO_METHOD_AUTO;
  gabbro_precond precond = GABBRO_PRECOND_NONE;
  gabbro_outcome outcome = GABBRO_NOT_CONVERGED;
  Index iterations = 0;
  double residual = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::string reason{};
};

struct Result {
  std::vector<gabbro_report>
      columns{};                  // One for each, with no history, and with no message unless the engine has its own.
  std::vector<double> history{};  // Of the whole solve. If it is empty, the final residual is all of it.
  std::vector<Attempt> attempts{};
  std::string remark{};  // Sentences that follow the outcome's in the message.
};

class Engine {
 public:
  virtual ~Engine() = default;

  // It returns when X is complete. B may have no columns.
  virtual Result solve(const Request& request) = 0;

  // Makes the next solve set up again.
  virtual void refresh() = 0;
};

}  // namespace gabbro::impl::solve
