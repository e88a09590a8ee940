// What gabbro solve prints.
#include <algorithm>
#include <array>
#include <cmath>

#include "layout.hpp"
#include "present.hpp"
#include "solve_words.hpp"

namespace gabbro::cli {
namespace {

Json outcome_json(const SolveResult& result, const Report& report) {
  Json object{{"status", name(report.outcome)},       {"message", report.message},
              {"method", name(report.method)},        {"precond", name(report.precond)},
              {"iterations", report.iterations},      {"residual", report.residual},
              {"solve_seconds", report.solve_seconds}};
  if (report.row >= 0) object["row"] = report.row + 1;
  if (factors(report.method)) object["backward_error"] = report.backward_error;
  if (result.rows != result.cols) object["normal_residual"] = report.normal_residual;
  if (!result.null_space.empty()) object["removed"] = report.removed;
  return object;
}

Json attempt_json(const Attempt& attempt) {
  return {{"method", name(attempt.method)},         {"precond", name(attempt.precond)},
          {"status", name(attempt.outcome)},        {"iterations", attempt.iterations},
          {"residual", attempt.residual},           {"setup_seconds", attempt.setup_seconds},
          {"solve_seconds", attempt.solve_seconds}, {"reason", attempt.reason}};
}

const char* precision(const SolveCommand& command) { return command.single_precision() ? "single" : "double"; }

std::string operator_name(Op op) {
  if (op == Op::none) return "A";
  return op == Op::transpose ? "A^T" : "A^H";
}

std::string rhs_words(const SolveCommand& command, const SolveResult& result) {
  if (result.sides == Sides::ones) return "b = " + operator_name(command.op) + "*1";
  if (result.sides == Sides::named) return *command.rhs;
  return text("from ", command.matrix == "-" ? "standard input" : command.matrix, " itself");
}

std::string solve_json(const SolveCommand& command, const SolveResult& result, const Report& all) {
  Json object = outcome_json(result, all);
  if (factors(all.method)) {
    object["condition_estimate"] = all.condition;
    object["rank"] = all.rank >= 0 ? Json(all.rank) : Json();
  }
  if (command.solver.mixed_precision || all.mixed != Mixed::unused) object["mixed_precision"] = name(all.mixed);
  object.update(Json{{"setup_seconds", all.setup_seconds},
                     {"tolerance", command.solver.tolerance},
                     {"device", result.device.id},
                     {"device_name", result.device.name},
                     {"precision", precision(command)},
                     {"complex", result.complex},
                     {"matrix", result.matrix},
                     {"rows", result.rows},
                     {"cols", result.cols},
                     {"nnz", result.nnz},
                     {"rhs", rhs_words(command, result)},
                     {"rhs_source", std::array{"ones", "file", "matrix"}.at(static_cast<std::size_t>(result.sides))}});
  if (command.solver.absolute_tolerance > 0) object["absolute_tolerance"] = command.solver.absolute_tolerance;
  if (command.op != Op::none) object["op"] = command.op == Op::transpose ? "transpose" : "adjoint";
  if (!result.null_space.empty()) object["null_space"] = result.null_space;
  if (!result.near_null_space.empty()) object["near_null_space"] = result.near_null_space;
  for (const Output& output : command.outputs()) object[output.key] = output.path;
  if (!result.note.empty()) object["note"] = result.note;
  if (!result.warning.empty()) object["warning"] = result.warning;
  object["attempts"] = Json::array();
  for (const Attempt& attempt : result.attempts) object["attempts"].push_back(attempt_json(attempt));
  for (const Report& column : result.columns) object["columns"].push_back(outcome_json(result, column));
  return dump(object);
}

bool host_refines(const SolveCommand& command, const SolveResult& result) {
  return command.precision == DevicePrecision::refined || (!command.single_precision() && !result.device.fp64);
}

std::string precision_words(const SolveCommand& command, const SolveResult& result, const Report& all) {
  if (!host_refines(command, result)) return text(precision(command), " precision");
  return all.mixed == Mixed::fell_back ? "single precision, which was not enough: the host solved in double"
                                       : "single precision, refined to double on the host";
}

const char* mixed_words(Mixed mixed) {
  if (mixed == Mixed::refined) return ", in mixed precision";
  if (mixed == Mixed::gmres) return ", in mixed precision with GMRES";
  return mixed == Mixed::fell_back ? ", having fallen back from mixed precision" : "";
}

std::string system_summary(const SolveCommand& command, const SolveResult& result, const Report& all) {
  const std::size_t columns = result.columns.size();
  const std::string a = operator_name(command.op);
  std::string summary = line("matrix", text(result.matrix, ": ", result.rows, " x ", result.cols, ", ", result.nnz,
                                            " entries", command.op == Op::none ? "" : "; solving " + a + " x = b")) +
                        line("rhs", rhs_words(command, result) + (command.rhs ? "" : ", as no --rhs was given") +
                                        (columns > 1 ? text(": ", columns, " columns") : ""));
  if (!result.null_space.empty()) {
    summary += line("null space", text(result.null_space, "; ", all.removed, " of |b| was removed"));
  }
  if (!result.near_null_space.empty()) summary += line("modes", result.near_null_space);
  if (result.ranks > 1) summary += line("ranks", text(result.ranks, "; the device is that of rank 0"));
  return summary + line("device", text(result.device.id, " (", result.device.name, "), ",
                                       result.complex ? "complex, " : "", precision_words(command, result, all)));
}

std::string attempts_summary(const std::vector<Attempt>& attempts) {
  constexpr std::size_t most_shown = 20;
  if (attempts.size() == 1) return line("reason", attempts.front().reason);
  std::string summary;
  for (std::size_t k = 0; k < std::min(attempts.size(), most_shown); ++k) {
    const Attempt& attempt = attempts[k];
    summary += line(text("attempt ", k + 1),
                    text(method_words(attempt), ": ", outcome_words(attempt), ", residual ", attempt.residual, ", ",
                         attempt.setup_seconds + attempt.solve_seconds, " s")) +
               line("", attempt.reason);
  }
  return summary + (attempts.size() > most_shown ? line("", text("--json lists all ", attempts.size(), ".")) : "");
}

std::string quality_summary(const SolveResult& result, const Report& all) {
  return (result.rows != result.cols ? line("normal", text(all.normal_residual, " (|A^H r| / (|A| |r|))")) : "") +
         (std::isnan(all.backward_error) ? "" : line("backward", text(all.backward_error, " (error, relative)"))) +
         (std::isnan(all.condition) ? "" : line("condition", text(all.condition, " (estimate)"))) +
         (all.rank >= 0 ? line("rank", text(all.rank)) : "");
}

std::string solve_summary(const SolveCommand& command, const SolveResult& result, const Report& all) {
  const std::size_t columns = result.columns.size();
  const SolverOptions& limits = command.solver;
  std::string summary =
      system_summary(command, result, all) +
      line("method", method_words(all) + (host_refines(command, result) ? "" : mixed_words(all.mixed))) +
      attempts_summary(result.attempts);
  for (std::size_t j = 0; columns > 1 && j < columns; ++j) {
    summary += line(text("column ", j + 1), text(outcome_words(result.columns[j], result.attempts.size()),
                                                 ", residual ", result.columns[j].residual));
  }
  const std::string absolute =
      limits.absolute_tolerance > 0 ? text(", or ", limits.absolute_tolerance, " absolute") : "";
  summary += line("status", outcome_words(all, result.attempts.size())) +
             line("residual", text(all.residual, " (true, relative; tolerance ", limits.tolerance, absolute, ")")) +
             quality_summary(result, all) +
             line("time", text(all.setup_seconds, " s to set up, ", all.solve_seconds, " s to solve"));
  if (command.out) summary += line("x", *command.out + (all.converged() ? "" : " (the best iterate, not a solution)"));
  if (command.plot) summary += line("plot", *command.plot);
  return summary;
}

}  // namespace

Reply present_solve(const SolveCommand& command, const SolveResult& result, Style style) {
  const Report all = overall(result.columns);
  const Exit exit = all.converged() ? Exit::success : Exit::numerical_failure;
  if (style == Style::json) return {solve_json(command, result, all), "", exit};
  std::string errors = prefixed("gabbro: note: ", result.note) + prefixed("gabbro: warning: ", result.warning);
  if (!all.converged()) errors += "gabbro: " + all.message + '\n';
  return {solve_summary(command, result, all), errors, exit};
}

}  // namespace gabbro::cli
