// What the operands of an eigenproblem must agree on. The including file includes batch.cl.

// Without vectors, A is given in their place.
FUNCTION i32 eigh_order(Located a, Located vectors) {
  return smaller(smaller(a.rows, a.cols), smaller(vectors.rows, vectors.cols));
}

FUNCTION i32 eigh_fault(Located a, Located values, Located vectors) {
  const i32 n = eigh_order(a, vectors);
  return first_fault(first_fault(misfit(a, n, n), misfit(vectors, n, n)), lacks_room(values, n));
}
