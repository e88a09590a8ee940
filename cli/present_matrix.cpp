// What gabbro inspect and gabbro convert print.
#include <cmath>

#include "convert.hpp"
#include "inspect.hpp"
#include "layout.hpp"
#include "solve_words.hpp"

namespace gabbro::cli {
namespace {

const char* storage(bool dense) { return dense ? "dense" : "sparse"; }

Index sides_of(const Input& input) {
  const std::optional<Input> sides = input.right_hand_sides();
  return sides ? sides->cols() : 0;
}

Json declared_json(const Input& input) {
  return {{"status", "ok"},
          {"matrix", input.name()},
          {"rows", input.rows()},
          {"cols", input.cols()},
          {"nnz", input.nnz()},
          {"field", name(input.field())},
          {"symmetry", name(input.symmetry())},
          {"storage", storage(input.dense())},
          {"right_hand_sides", sides_of(input)}};
}

std::string declared_summary(const Input& input) {
  return line("matrix", text(input.name(), ": ", input.rows(), " x ", input.cols(), ", ",
                             counted(input.nnz(), "entry", "entries"))) +
         line("declared", text(storage(input.dense()), ", ", name(input.field()), ", ", name(input.symmetry())));
}

Symmetry found_symmetry(const InspectResult& result) {
  const Inspection& found = result.found;
  if (found.hermitian && result.input.field() == Field::complex) return Symmetry::hermitian;
  if (found.symmetric) return Symmetry::symmetric;
  return found.skew_symmetric ? Symmetry::skew : Symmetry::general;
}

double mean_row(const Input& input) {
  return input.rows() == 0 ? 0 : static_cast<double>(input.nnz()) / static_cast<double>(input.rows());
}

std::string inspection_json(const InspectCommand& command, const InspectResult& result) {
  const Inspection& found = result.found;
  Json object = declared_json(result.input);
  object.update(Json{{"symmetry_found", name(found_symmetry(result))},
                     {"symmetric_pattern", found.symmetric_pattern},
                     {"asymmetry", found.asymmetry},
                     {"frobenius_norm", found.frobenius_norm},
                     {"least_nonzero", found.least_nonzero},
                     {"largest_entry", found.largest_entry},
                     {"zero_entries", found.zero_entries},
                     {"nan_entries", found.nan_entries},
                     {"infinite_entries", found.infinite_entries},
                     {"empty_rows", found.empty_rows},
                     {"empty_cols", found.empty_cols},
                     {"lower_bandwidth", found.lower_bandwidth},
                     {"upper_bandwidth", found.upper_bandwidth}});
  object["row_lengths"] = {{"min", found.shortest_row}, {"mean", mean_row(result.input)}, {"max", found.longest_row}};
  object["diagonal"] = {{"positive", found.positive_diagonal}, {"negative", found.negative_diagonal},
                        {"zero", found.zero_diagonal},         {"least", found.least_diagonal},
                        {"largest", found.largest_diagonal},   {"dominant_rows", found.dominant_rows}};
  const std::optional<SolverChoice>& choice = result.choice;
  object["solver"] = {{"method", choice ? Json(name(choice->method)) : Json()},
                      {"precond", choice ? Json(name(choice->precond)) : Json()},
                      {"reason", choice ? choice->reason : result.obstacle},
                      {"device", result.device.id}};
  if (command.plot) object["plot"] = *command.plot;
  if (!result.input.warning().empty()) object["warning"] = result.input.warning();
  return dump(object);
}

// Those of the counts that are not zero.
std::string tally(std::initializer_list<std::pair<Index, const char*>> counts) {
  std::string words;
  for (const auto& [count, kind] : counts) {
    if (count > 0) words += text(words.empty() ? "" : ", ", count, ' ', kind);
  }
  return words;
}

std::string after_semicolon(const std::string& words) { return words.empty() ? "" : "; " + words; }

std::string range(double least, double largest) {
  return least == largest ? text("magnitude ", least) : text("magnitudes from ", least, " to ", largest);
}

std::string symmetry_words(const InspectResult& result) {
  const Inspection& found = result.found;
  if (result.input.rows() != result.input.cols()) return "none, as it is rectangular";
  if (found_symmetry(result) != Symmetry::general) return text("exactly ", name(found_symmetry(result)));
  return text(found.symmetric_pattern ? "only in the pattern" : "none",
              std::isnan(found.asymmetry) ? "" : text("; |A - A^H| / |A| is ", found.asymmetry));
}

std::string rows_words(const InspectResult& result) {
  const Inspection& found = result.found;
  if (found.shortest_row == found.longest_row) return counted(found.longest_row, "entry", "entries") + " each";
  return text(found.shortest_row, " to ", found.longest_row, " entries, ", std::fixed, std::setprecision(1),
              mean_row(result.input), " on average", after_semicolon(tally({{found.empty_rows, "empty"}})));
}

std::string diagonal_words(const InspectResult& result) {
  const Inspection& found = result.found;
  const Index length = std::min(result.input.rows(), result.input.cols());
  const Index others = length - found.positive_diagonal - found.negative_diagonal - found.zero_diagonal;
  std::string kinds = tally({{found.positive_diagonal, "positive"},
                             {found.negative_diagonal, "negative"},
                             {found.zero_diagonal, "zero"},
                             {others, result.input.field() == Field::complex ? "not real" : "NaN"}});
  if (!(found.largest_diagonal > 0)) return kinds;
  return text(kinds, "; ", range(found.least_diagonal, found.largest_diagonal), "; dominant in ",
              counted(found.dominant_rows, "row", "rows"));
}

std::string values_words(const Inspection& found) {
  return (std::isnan(found.least_nonzero) ? "no nonzero number" : range(found.least_nonzero, found.largest_entry)) +
         after_semicolon(
             tally({{found.zero_entries, "zero"}, {found.nan_entries, "NaN"}, {found.infinite_entries, "infinite"}}));
}

std::string norm_words(const Inspection& found) {
  if (found.nan_entries > 0) return "NaN";
  if (found.infinite_entries > 0) return "infinite";
  return std::isinf(found.frobenius_norm) ? "beyond the range of double"
                                          : text(std::setprecision(10), found.frobenius_norm);
}

std::string inspection_summary(const InspectCommand& command, const InspectResult& result) {
  const Input& input = result.input;
  const Inspection& found = result.found;
  std::string summary = declared_summary(input);
  if (sides_of(input) > 0) summary += line("rhs", text(counted(sides_of(input), "column", "columns"), " in the file"));
  summary += line("symmetry", symmetry_words(result));
  if (input.rows() > 0 && input.cols() > 0) {
    summary +=
        line("rows", rows_words(result)) +
        (found.empty_cols > 0 ? line("columns", text(found.empty_cols, " empty")) : "") +
        line("bandwidth", text(found.lower_bandwidth, " below the diagonal, ", found.upper_bandwidth, " above")) +
        line("diagonal", diagonal_words(result)) + line("values", values_words(found));
  }
  summary += line("norm", norm_words(found) + " (Frobenius)");
  summary += result.choice
                 ? line("solver", text(method_words(*result.choice), ", to begin with, on ", result.device.id)) +
                       line("reason", result.choice->reason)
                 : line("solver", "none: " + result.obstacle);
  if (command.plot) summary += line("plot", *command.plot);
  return result.pattern.empty() ? summary : summary + '\n' + result.pattern;
}

}  // namespace

Reply present_inspection(const InspectCommand& command, const InspectResult& result, Style style) {
  if (style == Style::json) return {inspection_json(command, result), ""};
  return {inspection_summary(command, result), prefixed("gabbro: warning: ", result.input.warning())};
}

Reply present_conversion(const ConvertCommand& command, const ConvertResult& result, Style style) {
  std::string warning;
  for (const std::string& loss : result.losses) add_line(warning, loss);
  if (style == Style::plain) {
    return {declared_summary(result.input) + line("written", text(command.out, ", ", storage(result.dense))) +
                (command.rhs_out ? line("rhs", *command.rhs_out) : ""),
            prefixed("gabbro: warning: ", warning)};
  }
  Json object = declared_json(result.input);
  for (const Output& output : command.outputs()) object[output.key] = output.path;
  object["out_storage"] = storage(result.dense);
  if (!warning.empty()) object["warning"] = warning;
  return {dump(object), ""};
}

}  // namespace gabbro::cli
