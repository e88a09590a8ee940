// Where the band and the second stage's reflectors lie.
#ifndef GABBRO_DENSE_TRIDIAGONALIZE_LAYOUT_H
#define GABBRO_DENSE_TRIDIAGONALIZE_LAYOUT_H

// The band has CHASE_WIDTH diagonals below the main one, and its bulges almost as many again. It lies by columns of
// CHASE_HEIGHT, each from the diagonal down. CHASE_WIDTH columns of zeros follow, so that no step meets an edge.
enum { CHASE_WIDTH = 32, CHASE_HEIGHT = 2 * CHASE_WIDTH };
#define CHASE_PLACE(i, j) ((i) + (j) * (i64)(CHASE_HEIGHT - 1))

// Sweep s, from 1 to n - 1, finishes column s - 1. Its step k has a reflector for the CHASE_WIDTH rows from
// s + k CHASE_WIDTH on, or those that are left. The sweep's reflectors follow each other down a column of A, above the
// diagonal, each with its tau in place of its leading 1.
#define SWEEP_PLACE(sweep, row, n, leading) ((row) - (sweep) + ((n) - (sweep)) * (leading))

// The portable kernels: vectors in a step's shared memory, and columns of Z for a thread that is a whole group.
enum { CHASE_VECTORS = 7, CHASE_LONE_COLUMNS = 32 };

#endif
