// A solver's options as JSON. options.h describes each call.
#pragma once

#include <gabbro/options.h>

#include <gabbro/solve.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace gabbro {
namespace detail {

// fill(c_options, nested) changes some of the scalar members.
template <class Fill>
SolverOptions overlaid(SolverOptions options, Fill fill) {
  gabbro_precond_options nested;
  gabbro_solver_options c_options = to_c(options, nested);
  check(fill(&c_options, &nested));
  options.method = static_cast<Method>(c_options.method);
  options.precond = static_cast<Precond>(c_options.precond);
  options.tolerance = c_options.tolerance;
  options.absolute_tolerance = c_options.absolute_tolerance;
  options.max_iterations = c_options.max_iterations;
  options.restart = c_options.restart;
  options.rank_threshold = c_options.rank_threshold;
  options.mixed_precision = c_options.mixed_precision != 0;
  options.forbid_direct = c_options.forbid_direct != 0;
  options.shadow_vectors = c_options.shadow_vectors;
  PrecondOptions& precond = options.precond_options;
  precond.on_update = static_cast<OnUpdate>(nested.on_update);
  precond.full_precision = nested.full_precision != 0;
  precond.block_size = nested.block_size;
  precond.degree = nested.degree;
  precond.fill_level = nested.fill_level;
  precond.sweeps = nested.sweeps;
  precond.drop_tolerance = nested.drop_tolerance;
  precond.fill_factor = nested.fill_factor;
  precond.relaxation = nested.relaxation;
  precond.strength = nested.strength;
  precond.coarse_size = nested.coarse_size;
  return options;
}

}  // namespace detail

// What the text does not name is as in `defaults`.
[[nodiscard]] inline SolverOptions parse_solver_options(std::string_view json, SolverOptions defaults = {}) {
  return detail::overlaid(std::move(defaults), [&](gabbro_solver_options* options, gabbro_precond_options* precond) {
    return gabbro_solver_options_parse(json.data(), static_cast<Index>(json.size()), options, precond);
  });
}

[[nodiscard]] inline SolverOptions read_solver_options(const std::string& path, SolverOptions defaults = {}) {
  return detail::overlaid(std::move(defaults), [&](gabbro_solver_options* options, gabbro_precond_options* precond) {
    return gabbro_solver_options_read(path.c_str(), options, precond);
  });
}

[[nodiscard]] inline std::string format_solver_options(const SolverOptions& options) {
  gabbro_precond_options nested;
  const auto c_options = detail::to_c(options, nested);
  Index length = 0;
  detail::check(gabbro_solver_options_format(&c_options, nullptr, 0, &length));
  std::string json(static_cast<std::size_t>(length), '\0');
  detail::check(gabbro_solver_options_format(&c_options, json.data(), length + 1, &length));
  return json;
}

inline void write_solver_options(const std::string& path, const SolverOptions& options) {
  gabbro_precond_options nested;
  const auto c_options = detail::to_c(options, nested);
  detail::check(gabbro_solver_options_write(path.c_str(), &c_options));
}

}  // namespace gabbro
