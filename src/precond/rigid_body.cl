// A thread for each unknown. Both matrices are packed by columns. The rotations are about the first node, so that a
// body far from the origin does not make them look like translations.
KERNEL(rigid_motions, VALUE(i64, nodes) VALUE(i32, dimensions) IN(real, coordinates) OUT(scalar, modes)) {
  const i64 rows = nodes * dimensions;
  const i32 first_axis = dimensions == 2 ? 2 : 0;
  FOR_EACH(row, rows) {
    const i64 node = row / dimensions;
    const i32 component = (i32)(row - node * dimensions);
    for (i32 axis = 0; axis < dimensions; ++axis) modes[row + axis * rows] = axis == component ? ONE : ZERO;
    for (i32 axis = first_axis; axis < 3; ++axis) {
      real motion = 0;
      if (axis != component) {
        const i32 third = 3 - axis - component;
        const real arm = coordinates[node + third * nodes] - coordinates[third * nodes];
        motion = component == (axis + 1) % 3 ? -arm : arm;
      }
      modes[row + (dimensions + axis - first_axis) * rows] = SCALAR(motion, 0);
    }
  }
}
