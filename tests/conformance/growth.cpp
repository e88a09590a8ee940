// What lets the API grow without breaking a program.
#include <gabbro/eig.h>
#include <gabbro/eigh.h>
#include <gabbro/expression.h>
#include <gabbro/factorization.h>
#include <gabbro/host_solve.h>
#include <gabbro/least_squares.h>
#include <gabbro/near_null_space.h>
#include <gabbro/ordering.h>
#include <gabbro/sparse_eigen.h>
#include <gabbro/sparse_formats.h>
#include <gabbro/sparse_triangular.h>
#include <gabbro/svd.h>

#include <cstddef>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

// A member that a later release put in tail padding would not change the struct's size.
#define ENDS_WITH(Struct, last) static_assert(offsetof(Struct, last) + sizeof(decltype(Struct::last)) == sizeof(Struct))
ENDS_WITH(gabbro_allocator, user);
ENDS_WITH(gabbro_attempt, reason);
ENDS_WITH(gabbro_batched_options, reserved);
ENDS_WITH(gabbro_batched_sparse_results, rows);
ENDS_WITH(gabbro_batched_sparse_solve_options, reserved);
ENDS_WITH(gabbro_batched_sparse_solver_options, reserved);
ENDS_WITH(gabbro_device_info, unusable);
ENDS_WITH(gabbro_doctor_options, device);
ENDS_WITH(gabbro_eig_options, reserved);
ENDS_WITH(gabbro_eigen_report, iterations);
ENDS_WITH(gabbro_eigh_options, high);
ENDS_WITH(gabbro_factor_options, owner);
ENDS_WITH(gabbro_factorization_info, scalars);
ENDS_WITH(gabbro_finding, seconds);
ENDS_WITH(gabbro_format_sizes, values);
ENDS_WITH(gabbro_host_operator, left_null_space);
ENDS_WITH(gabbro_host_options, reserved);
ENDS_WITH(gabbro_input_info, whole_rows);
ENDS_WITH(gabbro_lstsq_options, reserved);
ENDS_WITH(gabbro_lstsq_report, refinements);
ENDS_WITH(gabbro_matching_info, reserved);
ENDS_WITH(gabbro_matrix_free, apply_adjoint);
ENDS_WITH(gabbro_near_null_space_info, reserved);
ENDS_WITH(gabbro_plan_info, bytes);
ENDS_WITH(gabbro_pool_usage, driver_allocations);
ENDS_WITH(gabbro_precond_options, near_null_space);
ENDS_WITH(gabbro_preconditioner_info, hermitian);
ENDS_WITH(gabbro_queue_counters, waits);
ENDS_WITH(gabbro_queue_options, threads);
ENDS_WITH(gabbro_read_options, warn);
ENDS_WITH(gabbro_report, attempts);
ENDS_WITH(gabbro_solve_options, op);
ENDS_WITH(gabbro_solver_options, preconditioner);
ENDS_WITH(gabbro_sparse_eigen_report, message);
ENDS_WITH(gabbro_sparse_eigh_options, preconditioner);
ENDS_WITH(gabbro_sparse_info, values);
ENDS_WITH(gabbro_sparse_layout, reserved);
ENDS_WITH(gabbro_sparse_options, reserved);
ENDS_WITH(gabbro_svd_options, rank_threshold);
ENDS_WITH(gabbro_svd_randomized_options, seed);
ENDS_WITH(gabbro_sparse_svd_options, seed);
ENDS_WITH(gabbro_term, sparse);
ENDS_WITH(gabbro_triangular_info, bytes);
ENDS_WITH(gabbro_triangular_options, sweeps);
ENDS_WITH(gabbro_write_options, reserved);

using Growth = OnDevice<float>;

TEST_F(Growth, AReservedMemberMustBeZero) {
  auto options = detail::sized<gabbro_write_options>();
  options.reserved = 1;
  const Vector<float> x(queue, 2);
  EXPECT_EQ(gabbro_write_vector(queue.handle(), "unwritten.mtx", x.view().c_view(), &options), GABBRO_INVALID_ARGUMENT);
}

TEST_F(Growth, AssigningAVectorKeepsItsViews) {
  Vector<float> x(queue, {1, 2});
  const Vector<float> y(queue, {3, 4});
  const VectorView<float> view = x;
  x = y;
  EXPECT_EQ(to_host(queue, view), y.to_host());
}

}  // namespace
}  // namespace gabbro::test
