/* Solves a hundred small systems in one call. */
#include "common.h"

enum { COUNT = 100 };

int main(void) {
  /* System k is {{k + 2, 1}, {0, 2}} x = {k + 4, 4}, by columns. Each has the answer {1, 2}. */
  double a[4 * COUNT];
  double x[2 * COUNT];
  for (int64_t k = 0; k < COUNT; ++k) {
    a[4 * k] = (double)k + 2;
    a[4 * k + 1] = 0;
    a[4 * k + 2] = 1;
    a[4 * k + 3] = 2;
    x[2 * k] = (double)k + 4;
    x[2 * k + 1] = 4;
  }

  gabbro_queue* queue = NULL;
  check(gabbro_queue_create(NULL, NULL, &queue));

  const gabbro_vector_view host_x = gabbro_host_vector(GABBRO_DOUBLE, x, sizeof x / sizeof *x);
  gabbro_buffer* buffers[3];
  gabbro_vector_view all_a;
  gabbro_vector_view all_x;
  gabbro_vector_view info;
  check(gabbro_vector_upload(queue, gabbro_host_vector(GABBRO_DOUBLE, a, sizeof a / sizeof *a), &buffers[0], &all_a));
  check(gabbro_vector_upload(queue, host_x, &buffers[1], &all_x));
  check(gabbro_vector_create(queue, GABBRO_INT32, COUNT, &buffers[2], &info));

  const gabbro_batch_view matrices = gabbro_batch_at(GABBRO_DOUBLE, all_a.data, COUNT, 2, 2);
  const gabbro_batch_view sides = gabbro_batch_at(GABBRO_DOUBLE, all_x.data, COUNT, 2, 1);
  check(gabbro_batched_solve(queue, &matrices, &sides, info, NULL));

  int64_t failures = 0;
  int64_t first = 0;
  check(gabbro_batched_failures(queue, info, gabbro_host_scalar(GABBRO_INT64, &failures),
                                gabbro_host_scalar(GABBRO_INT64, &first)));
  check(gabbro_copy_vector(queue, all_x, host_x));

  int right = 0;
  for (int64_t k = 0; k < COUNT; ++k) right += is_near(x[2 * k], 1) && is_near(x[2 * k + 1], 2);
  printf("%d systems are singular, and %d answers are right\n", (int)failures, right);

  for (int i = 0; i < 3; ++i) gabbro_buffer_release(buffers[i]);
  gabbro_queue_release(queue);
  return failures == 0 && right == COUNT ? 0 : 1;
}
