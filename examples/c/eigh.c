/* Finds the eigenpairs of a symmetric matrix. This routine wants its arrays on the device. */
#include "common.h"

int main(void) {
  double a[3][3] = {{2, 1, 0}, {1, 2, 0}, {0, 0, 5}};
  double values[3];

  gabbro_queue* queue = NULL;
  check(gabbro_queue_create(NULL, NULL, &queue));

  const gabbro_matrix_view host_a = gabbro_host_matrix_by_rows(GABBRO_DOUBLE, a, 3, 3);
  gabbro_buffer* buffers[2];
  gabbro_matrix_view device_a;
  gabbro_vector_view device_values;
  check(gabbro_matrix_upload(queue, host_a, &buffers[0], &device_a));
  check(gabbro_vector_create(queue, GABBRO_DOUBLE, 3, &buffers[1], &device_values));

  /* The vectors take A's place. */
  gabbro_eigen_report report = {.size = sizeof report};
  check(gabbro_eigh(queue, device_a, device_values, &device_a, NULL, &report));
  check(gabbro_copy_vector(queue, device_values, gabbro_host_vector(GABBRO_DOUBLE, values, 3)));
  check(gabbro_copy_matrix(queue, device_a, host_a));
  for (int j = 0; j < 3; ++j) printf("%g has the vector %g %g %g\n", values[j], a[0][j], a[1][j], a[2][j]);

  for (int i = 0; i < 2; ++i) gabbro_buffer_release(buffers[i]);
  gabbro_queue_release(queue);
  if (report.outcome != GABBRO_CONVERGED) return 1;
  return is_near(values[0], 1) && is_near(values[2], 5) && is_near(a[0][0] * a[1][0], -0.5) ? 0 : 1;
}
