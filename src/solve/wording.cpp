#include "solve/wording.hpp"

#include <array>
#include <cmath>
#include <cstdint>

#include "krylov/methods.hpp"
#include "precond/kinds.hpp"
#include "runtime/error.hpp"
#include "solve/report.hpp"

namespace gabbro::impl {
namespace {

template <std::size_t Count>
const char* name_at(const std::array<const char*, Count>& names, std::int32_t number) {
  return number >= 0 && static_cast<std::size_t>(number) < Count ? names.at(number) : nullptr;
}

std::string another_method(gabbro_method method) {
  const MethodTraits* const traits = krylov_traits(static_cast<Method>(method));
  if (traits == nullptr) return "gmres";
  if (traits->restarts) return "a longer restart or bicgstab";
  if (traits->any_shape) return "qr or sparse_lu";
  return traits->needs_hermitian ? "a stronger preconditioner" : "gmres";
}

std::string direct_standing(const gabbro_report& report) {
  std::string words = text("a relative residual of ", report.residual);
  if (!std::isnan(report.normal_residual)) words += text(" and a normal residual of ", report.normal_residual);
  // After other attempts, the count includes their iterations.
  if (report.iterations == 0 || report.attempts > 1) return words;
  return text(words, ", after ", report.iterations, report.iterations == 1 ? " step" : " steps", " of refinement");
}

std::string singularity(const gabbro_report& report) {
  const bool square = std::isnan(report.normal_residual);
  if (std::isnan(report.condition)) return "The matrix is singular to working precision.";
  return text("The matrix ", square ? "is singular" : "lacks full rank", " to working precision (",
              report.rank >= 0 ? text("rank ", report.rank, ", ") : "", "condition estimate ", report.condition, ").");
}

std::string describe_direct(const gabbro_report& report, bool double_precision) {
  const char* const method = method_name(report.method);
  const std::string standing = direct_standing(report);
  switch (report.outcome) {
    case GABBRO_CONVERGED:
      return text(method, " reached ", standing, ".", report.singular != 0 ? text(" ", singularity(report)) : "");
    case GABBRO_SINGULAR:
      return text(singularity(report), " The best x has ", standing, ". ",
                  report.rank >= 0 || report.method == GABBRO_METHOD_SPARSE_LU ? "b may lie outside the matrix's range"
                                                                               : "qr gives the least-squares solution",
                  double_precision ? "." : "; double precision may find the matrix regular.");
    case GABBRO_PRECISION_LIMIT:
      return text(method, " found an x with a backward error of ", report.backward_error, ", but rounding leaves ",
                  standing, " (condition estimate ", report.condition, "). Use ",
                  double_precision ? "" : "double precision, or ", "a looser tolerance.");
    case GABBRO_NOT_POSITIVE_DEFINITE:
      return text("The matrix is not positive definite, as its leading minor of order ", report.row + 1,
                  " is not. Use ldlt or lu.");
    case GABBRO_NOT_SYMMETRIC:
      return text(method, " needs a matrix that equals its ",
                  report.method == GABBRO_METHOD_LDLT ? "transpose or its adjoint" : "adjoint",
                  ", with both triangles given. This one does not: use lu.");
    case GABBRO_NOT_FINITE:
      return text("A NaN or an infinity stopped ", method,
                  ". Check the matrix and the right-hand side; if they are finite, the factors or x overflowed.");
    case GABBRO_NOT_CONVERGED:
      return text(method, " reached its cap at ", standing, ". Allow more iterations.");
    case GABBRO_STAGNATED:
      return text(method, " stagnated at ", standing,
                  std::isnan(report.backward_error) ? "" : text(", with a backward error of ", report.backward_error),
                  ". x or the entries may underflow or overflow: scale the system.",
                  report.method == GABBRO_METHOD_LU || report.method == GABBRO_METHOD_LDLT
                      ? " Or the pivots may have grown: use qr."
                      : "");
    default:
      return text(method, " was cancelled at ", standing, ".");
  }
}

}  // namespace

const char* method_name(gabbro_method method) {
  if (method == GABBRO_METHOD_AUTO) return "auto";
  if (method == GABBRO_METHOD_SPARSE_LU) return "sparse_lu";
  if (is_direct(method)) return name_at(std::array{"lu", "cholesky", "ldlt", "qr"}, method - GABBRO_METHOD_LU);
  return krylov_name(static_cast<Method>(method));
}

const char* outcome_name(gabbro_outcome outcome) {
  constexpr std::array<const char*, 13> names{
      nullptr,         "converged",  "not_converged", "stagnated", "breakdown",       "not_positive_definite",
      "zero_diagonal", "not_finite", "cancelled",     "singular",  "precision_limit", "not_symmetric",
      "abandoned"};
  return name_at(names, outcome);
}

const char* mixed_name(gabbro_mixed mixed) {
  return name_at(std::array{"unused", "refined", "gmres", "fell_back", "on_host"}, mixed);
}

std::string name_of(gabbro_method method, gabbro_precond precond) {
  if (precond <= GABBRO_PRECOND_JACOBI) return method_name(method);
  return text(method_name(method), " with ",
              precond == GABBRO_PRECOND_CUSTOM ? "the caller's preconditioner" : precond_name(precond));
}

std::string describe_failed_set_up(gabbro_precond precond, gabbro_outcome outcome, Index row) {
  const std::string subject = precond == GABBRO_PRECOND_CUSTOM ? "The caller's preconditioner" : precond_name(precond);
  const std::string where = row >= 0 ? text(" row ", row, " (counting from 0)") : " a row";
  const char* const instead = precond == GABBRO_PRECOND_ILUT ? "sparse_lu" : "ilut, which pivots, or none";
  switch (outcome) {
    case GABBRO_ZERO_DIAGONAL:
      return text(subject, " cannot invert the diagonal entry of", where, ", which is zero, absent or too small. Use ",
                  instead, ".");
    case GABBRO_NOT_SYMMETRIC:
      return text(subject, " needs a Hermitian matrix, with both triangles given. Use ilu0.");
    case GABBRO_NOT_POSITIVE_DEFINITE:
      return text(subject, " needs a definite matrix, and found in", where, " that this one is not. Use ilu0 or ilut.");
    case GABBRO_NOT_FINITE:
      return text("A NaN or an infinity stopped the set-up of ", precond_name(precond), row >= 0 ? " in" + where : "",
                  ". Check the matrix; if it is finite, scale it or use ", instead, ".");
    default:
      return text(subject, " could not be set up: it ", outcome == GABBRO_SINGULAR ? "is singular" : "broke down",
                  row >= 0 ? " in" + where : "", ". Use ", instead, ".");
  }
}

std::string describe_outcome(const gabbro_report& report, bool double_precision) {
  if (report.message != nullptr) return report.message;
  if (is_direct(report.method) || report.method == GABBRO_METHOD_SPARSE_LU)
    return describe_direct(report, double_precision);
  const std::string method = name_of(report.method, report.precond);
  const std::string standing =
      text(report.iterations, report.iterations == 1 ? " iteration" : " iterations", ", at a relative residual of ",
           report.residual,
           std::isnan(report.normal_residual) ? "" : text(" and a normal residual of ", report.normal_residual));
  switch (report.outcome) {
    case GABBRO_CONVERGED:
      return text(method, " converged in ", standing, ".");
    case GABBRO_SINGULAR:
      return text("The matrix is singular, and ", method, " stopped after ", standing,
                  ". b may lie outside its range: give the operator its null space, or use lsmr.");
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
      if (report.method != GABBRO_METHOD_CG) {
        return text("The preconditioner is not positive definite: ", method, " stopped after ", standing,
                    ". Use none, or gmres.");
      }
      return text("The matrix", report.precond > GABBRO_PRECOND_JACOBI ? " or the preconditioner" : "",
                  " is not positive definite: ", method, " stopped after ", standing, ". Use minres or gmres.");
    case GABBRO_NOT_FINITE:
      return text("A NaN or an infinity stopped ", method, " after ", standing,
                  ". Check the matrix, the right-hand side and the guess; if they are finite, the iteration "
                  "overflowed, and the system may need scaling.");
    default:
      return text(method, " was cancelled after ", standing, ".");
  }
}

}  // namespace gabbro::impl
