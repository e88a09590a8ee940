/* Colouring a sparse matrix's rows, so that those of one colour can be worked on at once. */
#ifndef GABBRO_COLOURING_H
#define GABBRO_COLOURING_H

#include <gabbro/sparse.h>

/* Gives each row of a square matrix a colour from 0 to *count - 1. Rows i and j differ if entry (i, j) or (j, i) is
 * stored, whatever its value. The colours are few, but not the fewest. They depend only on the pattern and the back
 * end.
 *
 * `colours` holds GABBRO_INT32, on the queue's device or on the host. The call waits. */
GABBRO_API gabbro_status gabbro_sparse_colour_rows(gabbro_queue* queue, const gabbro_sparse* matrix,
                                                   gabbro_vector_view colours, int64_t* count);

#endif
