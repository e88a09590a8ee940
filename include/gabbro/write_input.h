/* From one file to another, with no device and no scalar type in between. */
#ifndef GABBRO_WRITE_INPUT_H
#define GABBRO_WRITE_INPUT_H

#include <gabbro/io.h>

/* Writes the input in double precision: a sparse one as gabbro_write_sparse does, and a dense one as
 * gabbro_write_matrix or, if it has one column, gabbro_write_vector. Matrix Market also keeps the declared symmetry,
 * and the declared field if the values still have it: a pattern whose duplicates were summed becomes integers. The
 * right-hand sides are not written. The path may be the file that the input came from. */
GABBRO_API gabbro_status gabbro_write_input(const char* path, const gabbro_input* input,
                                            const gabbro_write_options* options);

#endif
