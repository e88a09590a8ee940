#include "solve/wording.hpp"

#include <array>
#include <cstdint>

#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

template <std::size_t Count>
const char* name_at(const std::array<const char*, Count>& names, std::int32_t number) {
  return number >= 0 && static_cast<std::size_t>(number) < Count ? names.at(number) : nullptr;
}

std::string another_method(gabbro_method method) {
  return method == GABBRO_METHOD_GMRES ? "a longer restart or bicgstab" : "gmres";
}

}  // namespace

const char* method_name(gabbro_method method) { return name_at(std::array{"auto", "cg", "bicgstab", "gmres"}, method); }

const char* precond_name(gabbro_precond precond) {
  return name_at(std::array{"auto", "none", "jacobi", "ilu0"}, precond);
}

const char* outcome_name(gabbro_outcome outcome) {
  constexpr std::array<const char*, 9> names{nullptr,         "converged",  "not_converged",
                                             "stagnated",     "breakdown",  "not_positive_definite",
                                             "zero_diagonal", "not_finite", "cancelled"};
  return name_at(names, outcome);
}

std::string describe_outcome(const gabbro_report& report, bool double_precision) {
  const char* const method = method_name(report.method);
  const std::string standing = text(report.iterations, report.iterations == 1 ? " iteration" : " iterations",
                                    ", at a relative residual of ", report.residual);
  switch (report.outcome) {
    case GABBRO_CONVERGED:
      return text(method, " converged in ", standing, ".");
    case GABBRO_NOT_CONVERGED:
      return text(method, " reached its cap of ", standing, ". Allow more iterations, or try ",
                  another_method(report.method), ".");
    case GABBRO_STAGNATED:
      return text(method, " stagnated after ", standing, ". The matrix may be singular or too ill-conditioned: try ",
                  double_precision ? "" : "double precision, ", "a looser tolerance, or ",
                  another_method(report.method), ".");
    case GABBRO_BREAKDOWN:
      return text(method, " broke down after ", standing, ". The matrix may be singular",
                  report.method == GABBRO_METHOD_GMRES ? "." : "; if it is not, try gmres.");
    case GABBRO_NOT_POSITIVE_DEFINITE:
      return text("The matrix is not positive definite: cg stopped after ", standing, ". Use gmres.");
    case GABBRO_ZERO_DIAGONAL:
      return text("jacobi cannot invert the diagonal entry of row ", report.row,
                  " (counting from 0), which is zero, absent or too small. Use no preconditioner.");
    case GABBRO_NOT_FINITE:
      return text("A NaN or an infinity stopped ", method, " after ", standing,
                  ". Check the matrix, the right-hand side and the guess; if they are finite, the iteration "
                  "overflowed, and the system may need scaling.");
    default:
      return text(method, " was cancelled after ", standing, ".");
  }
}

}  // namespace gabbro::impl
