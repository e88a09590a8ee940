/* What these programs share. */
#ifndef COMMON_H
#define COMMON_H

#include <gabbro/gabbro.h>
#include <gabbro/helpers.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends the program if a call has failed. */
static inline void check(gabbro_status status) {
  if (status == GABBRO_OK) return;
  fprintf(stderr, "%s\n", gabbro_last_error());
  exit(1);
}

static inline int is_near(double value, double expected) { return value - expected < 1e-6 && expected - value < 1e-6; }

#endif
