#include "outputs.hpp"

#include <gabbro/io.hpp>

#include "console.hpp"
#include "paths.hpp"
#include "picture_file.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

namespace fs = std::filesystem;

bool same_file(const std::string& a, const std::string& b) {
  std::error_code absent;
  return fs::is_regular_file(path_of(a), absent) && fs::equivalent(path_of(a), path_of(b), absent);
}

bool same_place(const std::string& a, const std::string& b) {
  std::error_code failure;
  if (fs::exists(path_of(a), failure)) return same_file(a, b) || (is_standard_output(a) && is_standard_output(b));
  return !place_of(a).empty() && place_of(a) == place_of(b);
}

}  // namespace

std::vector<Output> SolveCommand::outputs() const {
  std::vector<Output> all;
  if (out) all.push_back({"--out", "out", *out});
  if (plot) all.push_back({"--plot", "plot", *plot, true});
  return all;
}

std::vector<Output> SpectrumCommand::outputs() const {
  std::vector<Output> all;
  if (out) all.push_back({"--out", "out", *out});
  if (left) all.push_back({"--left-vectors", "left_vectors", *left});
  if (right)
    all.push_back(singular ? Output{"--right-vectors", "right_vectors", *right}
                           : Output{"--vectors", "vectors", *right});
  return all;
}

std::vector<Output> InspectCommand::outputs() const {
  if (!plot) return {};
  return {{"--plot", "plot", *plot, true}};
}

std::vector<Output> ConvertCommand::outputs() const {
  std::vector<Output> all{{"OUT", "out", out}};
  if (rhs_out) all.push_back({"--rhs-out", "rhs_out", *rhs_out});
  return all;
}

std::vector<Output> outputs_of(const Command& command) {
  const auto of = [](const auto& request) -> std::vector<Output> {
    if constexpr (requires { request.outputs(); }) {
      return request.outputs();
    } else {
      return {};
    }
  };
  return std::visit(of, command);
}

bool overwrites(const std::string& output, const std::string& input) {
  return same_file(output, input == "-" ? "/dev/stdin" : input);
}

void check_outputs(const std::vector<Output>& outputs, const std::vector<std::optional<std::string>>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    output->picture ? check_picture(*output) : check_writable(output->path);
    for (const std::optional<std::string>& input : inputs) {
      if (!input || !overwrites(output->path, *input)) continue;
      throw Error(Status::invalid_argument,
                  text(output->flag, ' ', output->path, " would overwrite an input; name another file"));
    }
    for (auto other = outputs.begin(); other != output; ++other) {
      if (!same_place(output->path, other->path)) continue;
      throw Error(Status::invalid_argument, text(other->flag, " and ", output->flag, " name the same file"));
    }
  }
}

std::string writing(const std::string& path) { return is_stream(path) ? "" : "Writing " + path; }

}  // namespace gabbro::cli
