#include "present.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <utility>

#include "text.hpp"

namespace gabbro::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<Backend, const char*>, 3> backends{
    {{Backend::cpu, "cpu"}, {Backend::cuda, "cuda"}, {Backend::opencl, "opencl"}}};

// Bytes that are not UTF-8 become U+FFFD, and a NaN or an infinity becomes null.
std::string dump(const Json& object) { return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Reply failure(const char* status, const std::string& message, Exit exit, Style style) {
  if (style == Style::json) return {dump({{"status", status}, {"message", message}}), "", exit};
  return {"", "gabbro: " + message + '\n', exit};
}

// Each line of the words, after the prefix.
std::string prefixed(const std::string& prefix, const std::string& words) {
  std::istringstream in(words);
  std::string lines;
  for (std::string one; std::getline(in, one);) lines += prefix + one + '\n';
  return lines;
}

std::string line(const std::string& label, const std::string& value) {
  constexpr int label_width = 11;
  return text(std::left, std::setw(label_width), label + ' ', value, '\n');
}

// All columns as one: the first failure, the worst residual, and the total work.
Report overall(const std::vector<Report>& columns) {
  const auto failed = std::ranges::find_if_not(columns, &Report::converged);
  Report all = failed == columns.end() ? columns.front() : *failed;
  if (columns.size() == 1) return all;
  all.message = failed == columns.end() ? text("All ", columns.size(), " columns converged.")
                                        : text("Column ", failed - columns.begin() + 1, ": ", all.message);
  all.setup_seconds = columns.front().setup_seconds;
  all.iterations = 0;
  all.solve_seconds = 0;
  const auto worsen = [](double& worst, double value) { worst = std::isnan(value) ? value : std::max(worst, value); };
  for (const Report& column : columns) {
    all.iterations += column.iterations;
    all.solve_seconds += column.solve_seconds;
    worsen(all.residual, column.residual);
    worsen(all.normal_residual, column.normal_residual);
    worsen(all.backward_error, column.backward_error);
    all.mixed = std::max(all.mixed, column.mixed);
  }
  return all;
}

Json outcome_json(const SolveResult& result, const Report& report) {
  Json object{{"status", name(report.outcome)},       {"message", report.message},
              {"method", name(report.method)},        {"precond", name(report.precond)},
              {"iterations", report.iterations},      {"residual", report.residual},
              {"solve_seconds", report.solve_seconds}};
  if (report.row >= 0) object["row"] = report.row + 1;
  if (result.direct) object["backward_error"] = report.backward_error;
  if (result.rows != result.cols) object["normal_residual"] = report.normal_residual;
  return object;
}

const char* precision(const SolveCommand& command) { return command.single_precision ? "single" : "double"; }

std::string solve_json(const SolveCommand& command, const SolveResult& result, const Report& all) {
  Json object = outcome_json(result, all);
  if (result.direct) {
    object["condition_estimate"] = all.condition;
    object["rank"] = all.rank >= 0 ? Json(all.rank) : Json();
  }
  if (command.solver.mixed_precision) object["mixed_precision"] = name(all.mixed);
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
                     {"rhs", command.rhs.value_or("b = A*1")}});
  if (command.out) object["out"] = *command.out;
  if (!result.note.empty()) object["note"] = result.note;
  if (!result.warning.empty()) object["warning"] = result.warning;
  for (const Report& column : result.columns) object["columns"].push_back(outcome_json(result, column));
  return dump(object);
}

std::string outcome_words(const SolveResult& result, const Report& report) {
  if (result.direct && report.iterations == 0) return name(report.outcome);
  return text(name(report.outcome), " after ", report.iterations, result.direct ? " refinement" : " iteration",
              report.iterations == 1 ? "" : "s");
}

std::string method_words(const SolveResult& result, const Report& all) {
  constexpr std::array mixed{"", ", in mixed precision", ", in mixed precision with GMRES",
                             ", having fallen back from mixed precision"};
  if (result.direct) return text(name(all.method), mixed.at(static_cast<std::size_t>(all.mixed)));
  return text(name(all.method), ", preconditioner ", name(all.precond));
}

std::string quality_summary(const SolveResult& result, const Report& all) {
  if (!result.direct) return "";
  return (result.rows != result.cols ? line("normal", text(all.normal_residual, " (|A^H r| / (|A| |r|))")) : "") +
         line("backward", text(all.backward_error, " (error, relative)")) +
         (std::isnan(all.condition) ? "" : line("condition", text(all.condition, " (estimate)"))) +
         (all.rank >= 0 ? line("rank", text(all.rank)) : "");
}

std::string solve_summary(const SolveCommand& command, const SolveResult& result, const Report& all) {
  const std::size_t columns = result.columns.size();
  std::string summary =
      line("matrix", text(result.matrix, ": ", result.rows, " x ", result.cols, ", ", result.nnz, " entries")) +
      line("rhs", command.rhs.value_or("b = A*1, as no --rhs was given") +
                      (columns > 1 ? text(": ", columns, " columns") : "")) +
      line("device", text(result.device.id, " (", result.device.name, "), ", result.complex ? "complex, " : "",
                          precision(command), " precision")) +
      line("method", method_words(result, all));
  for (std::size_t j = 0; columns > 1 && j < columns; ++j) {
    summary += line(text("column ", j + 1),
                    text(outcome_words(result, result.columns[j]), ", residual ", result.columns[j].residual));
  }
  summary += line("status", outcome_words(result, all)) +
             line("residual", text(all.residual, " (true, relative; tolerance ", command.solver.tolerance, ")")) +
             quality_summary(result, all) +
             line("time", text(all.setup_seconds, " s to set up, ", all.solve_seconds, " s to solve"));
  if (command.out) summary += line("x", *command.out + (all.converged() ? "" : " (the best iterate, not a solution)"));
  return summary;
}

std::string gibibytes(Index bytes) {
  return text(std::fixed, std::setprecision(1), static_cast<double>(bytes) / 0x1p30, " GiB");
}

std::string device_summary(const DeviceInfo& device) {
  const std::string abilities =
      text(device.compute_units, device.backend == Backend::cpu ? " threads, " : " compute units, ",
           gibibytes(device.memory_bytes), " (", gibibytes(device.max_alloc_bytes), " at once), ",
           device.fp64 ? "fp64" : "no fp64");
  return line(device.id, device.name) + line("", device.unusable.empty() ? abilities : "unusable: " + device.unusable);
}

Json device_json(const DeviceInfo& device, const char* backend) {
  Json object{{"id", device.id},
              {"name", device.name},
              {"backend", backend},
              {"fp64", device.fp64},
              {"memory_bytes", device.memory_bytes},
              {"max_alloc_bytes", device.max_alloc_bytes},
              {"compute_units", device.compute_units}};
  if (!device.unusable.empty()) object["unusable"] = device.unusable;
  return object;
}

Json finding_json(const Finding& finding) {
  Json object{{"topic", name(finding.topic)},
              {"subject", finding.subject},
              {"health", name(finding.health)},
              {"detail", finding.detail}};
  if (finding.health != Health::ok) object["advice"] = finding.advice;
  if (finding.topic == Topic::check) object["seconds"] = finding.seconds;
  return object;
}

std::string finding_summary(const Finding& finding) {
  constexpr int column_width = 9;
  const bool plain_fact =
      finding.health == Health::ok && (finding.topic == Topic::build || finding.topic == Topic::setting);
  return text(std::left, std::setw(column_width), plain_fact ? "" : name(finding.health), std::setw(column_width),
              name(finding.topic), finding.subject, ": ", finding.detail,
              finding.topic == Topic::check ? text(" (", finding.seconds, " s)") : "", '\n',
              prefixed(text(std::setw(2 * column_width), "", "-> "), finding.advice));
}

std::string verdict(const Diagnosis& diagnosis) {
  std::string failed;
  for (const Finding& finding : diagnosis.findings) {
    if (finding.health == Health::failed) failed += (failed.empty() ? "" : ", ") + finding.subject;
  }
  return failed.empty() ? "Every usable device works." : "Failed: " + failed + '.';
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

Reply present_devices(Style style) {
  const std::vector<DeviceInfo> all = devices();
  Json object{{"status", "ok"}, {"version", version()}, {"devices", Json::array()}, {"absent", Json::object()}};
  std::string summary = text("gabbro ", version(), "\n\n");
  for (const auto& [backend, backend_name] : backends) {
    for (const DeviceInfo& device : all) {
      if (device.backend != backend) continue;
      object["devices"].push_back(device_json(device, backend_name));
      summary += device_summary(device);
    }
    if (const std::string why = absence(backend); !why.empty()) {
      object["absent"][backend_name] = why;
      summary += line(backend_name, "not available: " + why);
    }
  }
  return {style == Style::json ? dump(object) : summary, ""};
}

Reply present_diagnosis(const Diagnosis& diagnosis, Style style) {
  const bool passed = diagnosis.passed();
  Json object{{"status", passed ? "ok" : "device_failure"}, {"message", verdict(diagnosis)}, {"version", version()}};
  std::string summary;
  for (const Finding& finding : diagnosis.findings) {
    object["findings"].push_back(finding_json(finding));
    summary += finding_summary(finding);
  }
  return {style == Style::json ? dump(object) : text(summary, '\n', verdict(diagnosis), '\n'), "",
          passed ? Exit::success : Exit::environment};
}

Reply present_text(const std::string& words, Style style) {
  return {style == Style::json ? dump({{"status", "ok"}, {"version", version()}, {"message", words}}) : words, ""};
}

Reply present_failure(Status status, const std::string& message, Style style) {
  switch (status) {
    case Status::invalid_argument:
      return failure("bad_usage", message, Exit::bad_input, style);
    case Status::bad_input:
      return failure("bad_input", message, Exit::bad_input, style);
    case Status::no_device:
      return failure("no_device", message, Exit::environment, style);
    case Status::unsupported:
      return failure("unsupported", message, Exit::environment, style);
    case Status::out_of_memory:
      return failure("out_of_memory", message, Exit::environment, style);
    case Status::device_failure:
      return failure("device_failure", message, Exit::environment, style);
    case Status::cannot_write:
      return failure("cannot_write", message, Exit::environment, style);
    default:
      return failure("internal_error", message, Exit::environment, style);
  }
}

Reply present_interruption(Style style) {
  return failure(name(Outcome::cancelled), "interrupted", Exit::numerical_failure, style);
}

}  // namespace gabbro::cli
