/* Reading a distributed matrix (distributed.h), of which no rank ever holds more than its own rows. */
#ifndef GABBRO_READ_DISTRIBUTED_H
#define GABBRO_READ_DISTRIBUTED_H

#include <gabbro/distributed.h>
#include <gabbro/io.h>

/* Collective. Each rank gives the part of a square matrix that it has read with `part` = its rank and `parts` = their
 * count. The rest is as for gabbro_input_to_sparse. */
GABBRO_API gabbro_status gabbro_input_to_distributed(gabbro_ranks* ranks, gabbro_queue* queue,
                                                     const gabbro_input* input, gabbro_type type,
                                                     const gabbro_sparse_options* options, gabbro_distributed** matrix);

#endif
