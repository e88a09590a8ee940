/* gabbro/helpers.h, on the device that GABBRO_DEVICE names. It exits with 0 only if every result is right. */
#include <gabbro/gabbro.h>
#include <gabbro/helpers.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* what) {
  if (holds) return;
  printf("Failed: %s. The last error is \"%s\".\n", what, gabbro_last_error());
  ++failures;
}

#define EXPECT(condition) expect((condition), #condition)

static const double numbers[3][4] = {{0, 1, 2, 3}, {10, 11, 12, 13}, {20, 21, 22, 23}};

static void parts_of_a_device_matrix(gabbro_queue* queue) {
  gabbro_buffer* buffer = NULL;
  gabbro_matrix_view a = {0};
  EXPECT(gabbro_matrix_upload(queue, gabbro_host_matrix_by_rows(GABBRO_DOUBLE, numbers, 3, 4), &buffer, &a) == 0);

  double got[4] = {0};
  const gabbro_matrix_view square = gabbro_host_matrix_by_columns(GABBRO_DOUBLE, got, 2, 2);
  const gabbro_vector_view four = gabbro_host_vector(GABBRO_DOUBLE, got, 4);
  EXPECT(gabbro_copy_matrix(queue, gabbro_matrix_block(a, 1, 2, 2, 2), square) == GABBRO_OK);
  EXPECT(got[0] == 12 && got[1] == 22 && got[2] == 13 && got[3] == 23);

  const gabbro_vector_view row = gabbro_matrix_column(gabbro_matrix_transposed(a), 1);
  EXPECT(gabbro_copy_matrix(queue, gabbro_vector_as_matrix(row), gabbro_vector_as_matrix(four)) == GABBRO_OK);
  EXPECT(got[0] == 10 && got[3] == 13);

  gabbro_address wrapped = gabbro_device_address(queue, a.data.handle);
  wrapped.offset = a.data.offset;
  EXPECT(gabbro_copy_matrix(queue, gabbro_matrix_at(GABBRO_DOUBLE, wrapped, 2, 2, 6), square) == GABBRO_OK);
  EXPECT(got[0] == 0 && got[1] == 10 && got[2] == 2 && got[3] == 12);

  const int64_t outside[][2] = {{2, 0}, {0, 3}, {-1, 0}, {0, -1}, {INT64_MAX, 0}};
  for (int i = 0; i < 5; ++i) {
    const gabbro_matrix_view block = gabbro_matrix_block(a, outside[i][0], outside[i][1], 2, 2);
    EXPECT(gabbro_copy_matrix(queue, block, square) == GABBRO_INVALID_ARGUMENT);
  }
  const gabbro_scalar_view norm = gabbro_host_scalar(GABBRO_DOUBLE, got);
  EXPECT(gabbro_nrm2(queue, gabbro_matrix_column(a, 4), norm) == GABBRO_INVALID_ARGUMENT);
  gabbro_buffer_release(buffer);
}

/* A copy of one element shows how many bytes the library gives a type. */
static void sizes_of_types(gabbro_queue* queue) {
  for (gabbro_type type = GABBRO_FLOAT; type <= GABBRO_BFLOAT16; ++type) {
    const double zeros[2] = {0, 0};
    double target[3] = {0};
    const unsigned char* const bytes = (const unsigned char*)target;
    memset(target, 1, sizeof target);
    EXPECT(gabbro_copy_vector(queue, gabbro_host_vector(type, zeros, 1), gabbro_host_vector(type, target, 1)) == 0);
    EXPECT(bytes[gabbro_type_size(type) - 1] == 0 && bytes[gabbro_type_size(type)] == 1);
  }
  EXPECT(gabbro_type_size(0) == 0);
}

static void a_failure_makes_nothing(gabbro_queue* queue) {
  const int64_t huge = (int64_t)1 << 32;
  gabbro_buffer* buffer = NULL;
  gabbro_matrix_view a = {0};
  gabbro_vector_view x = {0};
  EXPECT(gabbro_matrix_create(queue, GABBRO_DOUBLE, huge, huge, &buffer, &a) != GABBRO_OK);
  EXPECT(gabbro_matrix_create(queue, GABBRO_DOUBLE, -2, -2, &buffer, &a) == GABBRO_INVALID_ARGUMENT);
  EXPECT(gabbro_vector_upload(queue, gabbro_host_vector(GABBRO_DOUBLE, NULL, 3), &buffer, &x) != GABBRO_OK);
  EXPECT(buffer == NULL && a.type == 0 && x.type == 0);

  gabbro_pool_usage usage = {.size = sizeof usage};
  EXPECT(gabbro_pool_describe(queue, &usage) == GABBRO_OK && usage.used_bytes == 0);
}

static void a_dense_host_operator(gabbro_queue* queue) {
  const double elements[2][2] = {{1, 1}, {0, 2}};
  double x[2] = {0};
  const gabbro_host_operator a = gabbro_host_dense(gabbro_host_matrix_by_rows(GABBRO_DOUBLE, elements, 2, 2));
  const gabbro_solver_options* const options = GABBRO_SIZED(gabbro_solver_options, .method = GABBRO_METHOD_QR);
  gabbro_solver* solver = NULL;
  gabbro_report report = {.size = sizeof report};
  EXPECT(gabbro_host_solver_create(queue, &a, options, NULL, &solver) == GABBRO_OK);
  EXPECT(gabbro_solver_solve(solver, gabbro_host_vector(GABBRO_DOUBLE, (const double[]){3, 4}, 2),
                             gabbro_host_vector(GABBRO_DOUBLE, x, 2), NULL, &report) == GABBRO_OK);
  EXPECT(report.outcome == GABBRO_CONVERGED && report.method == GABBRO_METHOD_QR);
  EXPECT((x[0] - 1) * (x[0] - 1) + (x[1] - 2) * (x[1] - 2) < 1e-24);
  gabbro_solver_release(solver);
}

int main(void) {
  gabbro_queue* queue = NULL;
  EXPECT(gabbro_queue_create(NULL, NULL, &queue) == GABBRO_OK);
  if (failures > 0) return 1;
  a_failure_makes_nothing(queue);
  parts_of_a_device_matrix(queue);
  sizes_of_types(queue);
  a_dense_host_operator(queue);
  gabbro_queue_release(queue);
  return failures > 0;
}
