/* The C API from C99. It exits with 0 only if every result is right. */
#include <gabbro/gabbro.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* what) {
  if (holds) return;
  printf("Failed: %s. The last error is \"%s\".\n", what, gabbro_last_error());
  ++failures;
}

#define EXPECT(condition) expect((condition), #condition)

static gabbro_address on_host(void* data) {
  const gabbro_address address = {NULL, data, 0};
  return address;
}

static gabbro_scalar_view number(float* value) {
  const gabbro_scalar_view view = {GABBRO_FLOAT, on_host(value)};
  return view;
}

static gabbro_vector_view floats(gabbro_address data, int64_t size) {
  const gabbro_vector_view view = {GABBRO_FLOAT, data, size, 1};
  return view;
}

int main(void) {
  const gabbro_queue_options options = {.size = sizeof options, .single_precision = 1};
  gabbro_queue* queue = NULL;
  gabbro_buffer* buffer = NULL;
  EXPECT(gabbro_queue_create("no such device", &options, &queue) != GABBRO_OK && queue == NULL);
  EXPECT(gabbro_queue_create(NULL, &options, &queue) == GABBRO_OK);
  EXPECT(gabbro_buffer_create(queue, GABBRO_FLOAT, 3, &buffer) == GABBRO_OK);
  if (failures > 0) return 1;

  float values[] = {1, -2, 2};
  float alpha = 2;
  float product = 0;
  const gabbro_vector_view host = floats(on_host(values), 3);
  const gabbro_vector_view x = floats(gabbro_buffer_address(buffer), 3);
  EXPECT(gabbro_copy_vector(queue, host, x) == GABBRO_OK);
  EXPECT(gabbro_axpy(queue, number(&alpha), x, x) == GABBRO_OK);
  EXPECT(gabbro_dot(queue, x, x, number(&product)) == GABBRO_OK);
  EXPECT(gabbro_copy_vector(queue, x, host) == GABBRO_OK);
  EXPECT(product == 81 && values[0] == 3 && values[1] == -6 && values[2] == 6);

  EXPECT(gabbro_dot(queue, x, floats(x.data, 2), number(&product)) == GABBRO_INVALID_ARGUMENT);
  EXPECT(strstr(gabbro_last_error(), "y has 2 elements") != NULL && product == 81);

  /* Handles may be released in any order. */
  gabbro_queue_release(queue);
  gabbro_buffer_release(buffer);
  return failures > 0;
}
