// What a kernel takes for an element on the diagonal.
enum { diagonal_as_stored, diagonal_of_reals, diagonal_of_ones };

FUNCTION scalar on_the_diagonal(scalar stored, i32 diagonal) {
  if (diagonal == diagonal_as_stored) return stored;
  return diagonal == diagonal_of_ones ? ONE : SCALAR(real_part(stored), 0);
}
