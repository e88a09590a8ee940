/* The C API with no C runtime at all, so that it links without Microsoft's. It exits with (3, 4) . (3, 4). */
#include <gabbro/gabbro.h>

#ifdef _MSC_VER
int _fltused; /* NOLINT(bugprone-reserved-identifier): the runtime's mark for code with floating point */
#endif

int main(void) {
  static double values[] = {3, 4};
  static double product;
  static const gabbro_vector_view x = {GABBRO_DOUBLE, {NULL, values, 0}, 2, 1};
  static const gabbro_scalar_view result = {GABBRO_DOUBLE, {NULL, &product, 0}};
  gabbro_queue* queue = NULL;
  if (gabbro_queue_create("no such device", NULL, &queue) == GABBRO_OK || *gabbro_last_error() == '\0') return 1;
  if (gabbro_queue_create("cpu", NULL, &queue) != GABBRO_OK) return 2;
  if (gabbro_dot(queue, x, x, result) != GABBRO_OK) return 3;
  gabbro_queue_release(queue);
  return (int)product;
}
