// One way to solve a system.
#pragma once

#include <gabbro/report.hpp>

namespace gabbro::impl::solve {

// What must have been found out before a rung is worth a try.
enum class Only : unsigned char { always, if_indefinite, if_singular };

// With Method::automatic it is a dense factorization, which chooses its own kind.
struct Rung {
  Method method = Method::automatic;
  Precond precond = Precond::none;
  const char* reason = "";
  Only only = Only::always;

  [[nodiscard]] bool dense() const { return method == Method::automatic; }
  [[nodiscard]] bool direct() const { return dense() || method == Method::sparse_lu; }
};

}  // namespace gabbro::impl::solve
