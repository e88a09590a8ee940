/* What the programs share. Nothing here or in them names Gabbro. */
#ifndef COMMON_H
#define COMMON_H

#include <magma_v2.h>
#include <stdio.h>
#include <stdlib.h>

static inline void must(magma_int_t code) {
  if (code == MAGMA_SUCCESS) return;
  fprintf(stderr, "MAGMA: %s (%d)\n", magma_strerror(code), (int)code);
  exit(1);
}

static inline magma_queue_t start(void) {
  magma_device_t device = 0;
  magma_queue_t queue = NULL;
  must(magma_init());
  magma_print_environment();
  magma_getdevice(&device);
  magma_queue_create(device, &queue);
  return queue;
}

/* Returns the exit status. A NaN fails. */
static inline int finish(magma_queue_t queue, const char* what, double error, double limit) {
  magma_queue_destroy(queue);
  must(magma_finalize());
  printf("%s: the error is %.2e, and may be %.2e\n", what, error, limit);
  return error <= limit ? 0 : 1;
}

/* In [-0.5, 0.5), and the same on every system. */
static inline double next_number(void) {
  static unsigned long state = 1;
  state = (state * 1103515245UL + 12345UL) % 2147483648UL;
  return (double)state / 2147483648.0 - 0.5;
}

static inline void fill(magmaDoubleComplex* a, magma_int_t count) {
  for (magma_int_t i = 0; i < count; ++i) {
    const double re = next_number();
    a[i] = MAGMA_Z_MAKE(re, next_number());
  }
}

#endif
