// The object behind gabbro_solver.
#pragma once

#include "api/operator_handle.hpp"
#include "solve/engine.hpp"

struct gabbro_solver : gabbro::impl::Counted {
  // Of a matrix that is not dense, `a` has only the type and the shape.
  gabbro_solver(gabbro_queue& on, const gabbro_matrix_view& a, gabbro_method wanted,
                std::unique_ptr<gabbro::impl::solve::Engine> made)
      : queue(gabbro::impl::share(&on)), matrix(a), method(wanted), engine(std::move(made)) {}

  std::shared_ptr<gabbro_queue> queue;
  gabbro_matrix_view matrix;
  gabbro_method method;
  std::unique_ptr<gabbro::impl::solve::Engine> engine;
  std::atomic<bool> solving = false;
  gabbro::impl::SharedPartition partition;  // Null unless the rows are dealt to ranks.
  std::uint64_t failures = 0;               // Of those ranks, when the engine last set up.

  gabbro::impl::solve::Result latest;
  std::string message;
  std::string column_message;
};

namespace gabbro::impl {

// The engines of gabbro_solver_create and gabbro_solver_create_dense. Both check the options, which read_struct has
// read, and set up. The queue outlives the result.
std::unique_ptr<solve::Engine> make_engine(Queue& queue, const gabbro_operator& a,
                                           const gabbro_solver_options& options);
std::unique_ptr<solve::Engine> make_engine(Queue& queue, const gabbro_matrix_view& a,
                                           const gabbro_solver_options& options);

}  // namespace gabbro::impl
