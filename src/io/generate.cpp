#include "io/generate.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <string_view>

#include "io/problems/problems.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

struct Parameter {
  std::string_view name{};
  double usual = 0;
  double least = 0;
};

struct Problem {
  std::string_view name;
  HostMatrix (*build)(const problems::Request&);
  int points;  // Entries in a row, or a bound on their mean.
  Parameter parameter{};
  bool on_grid = true;
  Index least_size = 1;
  int unknowns = 1;  // Of a point.
};

// Single precision holds the entries for any parameter between these.
constexpr double least_ratio = 1e-30;
constexpr double largest_parameter = 1e30;

constexpr auto known_problems = std::to_array<Problem>({
    {"poisson7", problems::poisson, 7},
    {"poisson27", problems::poisson, 27},
    {"diffusion7", problems::diffusion, 7},
    {"diffusion27", problems::diffusion, 27},
    {"mesh27", problems::mesh, 27},
    {"anisotropic7", problems::anisotropic, 7, {"ratio", 1000, least_ratio}},
    {"jumps7", problems::jumps, 7, {"ratio", 1e6, least_ratio}},
    {"neumann7", problems::neumann, 7},
    {"convection7", problems::convection, 7, {"peclet", 1, 0}},
    {.name = "elasticity", .build = problems::elasticity, .points = 81, .least_size = 2, .unknowns = 3},
    {.name = "powerlaw", .build = problems::power_law, .points = 16, .on_grid = false},
});

// Takes the text up to the first colon, and that colon.
std::string_view next_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find(':'));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

Index parse_size(const std::string& name, const Problem& problem, std::string_view digits, double share) {
  const bool grid = problem.on_grid;
  const Index largest = grid ? 100'000 : 1'000'000'000'000'000;
  Index size = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  if (error != std::errc{} || end != digits.data() + digits.size() || size < problem.least_size || size > largest) {
    fail(Status::bad_input, name, ": this problem needs ", grid ? "the grid's side" : "the number of rows",
         ", a whole number from ", problem.least_size, " to ", largest, ", as in ", problem.name,
         grid ? ":64" : ":100000");
  }
  const double order = problem.unknowns * std::pow(static_cast<double>(size), grid ? 3 : 1);
  const double entry_bytes = order > std::numeric_limits<i32>::max() ? 16 : 12;
  check_fits_on_host(share * order * (8 + entry_bytes * problem.points), name);
  return size;
}

double parse_parameter(const std::string& name, const Problem& problem, std::string_view digits) {
  const Parameter& parameter = problem.parameter;
  if (std::ranges::count(name, ':') < 2) return parameter.usual;
  if (parameter.name.empty()) fail(Status::bad_input, name, ": ", problem.name, " takes nothing after its size");
  double value = 0;
  const auto result = parse_double(digits.data(), digits.data() + digits.size(), value);
  const bool in_range = value >= parameter.least && value <= largest_parameter;
  if (result.ec != std::errc{} || result.ptr != digits.data() + digits.size() || !in_range) {
    fail(Status::bad_input, name, ": ", parameter.name, " must be a number from ", parameter.least, " to ",
         largest_parameter, ", as in ", problem.name, ":64:100");
  }
  return value;
}

}  // namespace

std::optional<HostMatrix> generate(const std::string& name, const ReadOptions& options) {
  std::string_view rest = name;
  const std::string_view family = next_field(rest);
  for (const Problem& problem : known_problems) {
    if (problem.name != family) continue;
    const Index size = parse_size(name, problem, next_field(rest), options.part.share());
    RowPart part = options.part;
    part.block = std::lcm(part.block, Index{problem.unknowns});
    HostMatrix a = problem.build({size, problem.points, parse_parameter(name, problem, rest), options.threads, part});
    a.name = name;
    a.near_null_space.known = true;
    return a;
  }
  return std::nullopt;
}

std::string generated_names() {
  std::string names;
  for (const Problem& problem : known_problems) {
    names += text(names.empty() ? "" : ", ", problem.name, problem.on_grid ? ":G" : ":N");
    if (!problem.parameter.name.empty()) names += text("[:", problem.parameter.name, "]");
  }
  return names;
}

}  // namespace gabbro::impl
