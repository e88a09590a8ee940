// What gabbro eig and gabbro svd print.
#include <cmath>

#include "layout.hpp"
#include "present.hpp"

namespace gabbro::cli {
namespace {

const char* precision(const SpectrumCommand& command) { return command.single_precision ? "single" : "double"; }

bool orthogonal(const SpectrumCommand& command, const SpectrumResult& result) {
  return command.singular || result.hermitian;
}

std::string spectrum_json(const SpectrumCommand& command, const SpectrumResult& result) {
  Json object{{"status", name(result.outcome)}, {"values", Json::array()}};
  for (const std::complex<double> value : result.values) {
    object["values"].push_back(result.complex_values ? Json{value.real(), value.imag()} : Json(value.real()));
  }
  if (!result.converged()) object["message"] = result.message;
  object["residual"] = result.residual;
  if (!result.residuals.empty()) object.update(Json{{"residuals", result.residuals}, {"norm", result.norm}});
  if (orthogonal(command, result)) object["orthogonality"] = result.orthogonality;
  object.update(Json{{"tolerance", result.tolerance}, {"method", result.method}, {"reason", result.reason}});
  if (!result.precond.empty()) object["precond"] = result.precond;
  if (result.iterative) object["iterations"] = result.iterations;
  if (result.rank >= 0) object["rank"] = result.rank;
  if (!command.singular) object["hermitian"] = result.hermitian;
  object.update(Json{{"seconds", result.seconds},
                     {"device", result.device.id},
                     {"device_name", result.device.name},
                     {"precision", precision(command)},
                     {"complex", result.complex},
                     {"matrix", result.matrix},
                     {"rows", result.rows},
                     {"cols", result.cols},
                     {"nnz", result.nnz}});
  for (const Output& output : command.outputs()) {
    if (result.written) object[output.key] = output.path;
  }
  if (!result.note.empty()) object["note"] = result.note;
  if (!result.warning.empty()) object["warning"] = result.warning;
  return dump(object);
}

std::string value_words(const SpectrumCommand& command, const SpectrumResult& result, std::complex<double> value) {
  const auto digits = std::setprecision(command.single_precision ? 7 : 15);
  if (!result.complex_values || value.imag() == 0) return text(digits, value.real());
  return text(digits, value.real(), value.imag() < 0 ? " - " : " + ", std::abs(value.imag()), 'i');
}

// Of a long list that --count did not ask for, only the ends.
std::string values_summary(const SpectrumCommand& command, const SpectrumResult& result) {
  constexpr std::size_t most_shown = 50;
  constexpr std::size_t at_each_end = 10;
  const std::size_t count = result.values.size();
  const bool cut = command.count == 0 && count > most_shown;
  std::string summary;
  for (std::size_t k = 0; k < count; ++k) {
    if (cut && k == at_each_end) summary += line("", text("... --json or --out has all ", count));
    if (cut && k >= at_each_end && k < count - at_each_end) continue;
    summary += line(text("value ", k + 1), value_words(command, result, result.values[k]));
  }
  return summary;
}

std::string quality_summary(const SpectrumCommand& command, const SpectrumResult& result) {
  if (result.values.empty()) return "";
  if (result.residuals.empty()) return line("residual", "not checked, as --values-only computes no vectors");
  return line("residual", text(result.residual, " (true, the largest over |A|; tolerance ", result.tolerance,
                               result.iterative ? " of each value)" : ")")) +
         (orthogonal(command, result) ? line("vectors", text("orthonormal within ", result.orthogonality)) : "");
}

std::string spectrum_summary(const SpectrumCommand& command, const SpectrumResult& result) {
  const std::string steps = text(" after ", result.iterations, result.iterations == 1 ? " iteration" : " iterations");
  std::string summary =
      line("matrix", text(result.matrix, ": ", result.rows, " x ", result.cols, ", ", result.nnz, " entries",
                          command.hermitian_part ? "; taking (A + A^H) / 2" : "")) +
      line("device", text(result.device.id, " (", result.device.name, "), ", result.complex ? "complex, " : "",
                          precision(command), " precision")) +
      line("method", result.method + (result.precond.empty() ? "" : ", preconditioner " + result.precond)) +
      line("reason", result.reason) + line("status", name(result.outcome) + (result.iterative ? steps : "")) +
      quality_summary(command, result) + (result.rank >= 0 ? line("rank", text(result.rank)) : "") +
      line("time", text(result.seconds, " s"));
  for (const Output& output : command.outputs()) {
    if (!result.written) break;
    summary += line("written", text(output.path, " (", output.flag, result.converged() ? ")" : ", the best found)"));
  }
  return summary + values_summary(command, result);
}

}  // namespace

Reply present_spectrum(const SpectrumCommand& command, const SpectrumResult& result, Style style) {
  const Exit exit = result.converged() ? Exit::success : Exit::numerical_failure;
  if (style == Style::json) return {spectrum_json(command, result), "", exit};
  std::string errors = prefixed("gabbro: note: ", result.note) + prefixed("gabbro: warning: ", result.warning);
  if (!result.converged()) errors += "gabbro: " + result.message + '\n';
  return {spectrum_summary(command, result), errors, exit};
}

}  // namespace gabbro::cli
