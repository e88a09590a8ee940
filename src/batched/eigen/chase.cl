// One QR step on a symmetric tridiagonal matrix, a rotation at a time. The shift is explicit, so that only a reciprocal
// root and two products lie between a rotation and the next, and no root is of less than an off-diagonal's square.

typedef struct {
  // The shift is their sum. Rounded, it could lie midway between two close eigenvalues, and never part them.
  real origin;
  real offset;
  real pivot;
  real gamma;  // cosine * pivot
  real cosine;
  real sine;
  real diagonal;  // The row that the last rotation finished, and the element to its left.
  real left;
} Chase;

FUNCTION real less_shift(const Chase* chase, real diagonal) { return (diagonal - chase->origin) - chase->offset; }

// With Wilkinson's shift, from the last two rows: [above e; e last].
FUNCTION void start_chase(Chase* chase, real first_diagonal, real above, real e, real last) {
  const real gap = (above - last) / 2;
  chase->origin = last;
  chase->offset = -e * e / (gap + copysign(sqrt(gap * gap + e * e), gap));
  chase->pivot = chase->gamma = less_shift(chase, first_diagonal);
  chase->cosine = 1;
  chase->sine = 0;
}

FUNCTION real chase_squares(const Chase* chase, real e) { return chase->pivot * chase->pivot + e * e; }

// Rotates the next two rows, which `e` joins. `inverse` is the reciprocal root of chase_squares.
FUNCTION void chase_on(Chase* chase, real e, real next_diagonal, real inverse) {
  const real pivot = (chase->pivot * less_shift(chase, next_diagonal) - e * e * chase->cosine) * inverse;
  chase->left = chase->sine * chase_squares(chase, e) * inverse;
  chase->cosine = chase->pivot * inverse;
  chase->sine = e * inverse;
  chase->pivot = pivot;
  const real gamma = chase->cosine * pivot;
  chase->diagonal = chase->gamma + (next_diagonal - gamma);
  chase->gamma = gamma;
}

// Finishes the last row.
FUNCTION void end_chase(Chase* chase) {
  chase->diagonal = (chase->gamma + chase->offset) + chase->origin;
  chase->left = chase->sine * chase->pivot;
}
