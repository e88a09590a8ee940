#include "solve/conjugate.hpp"

#include "blas/elements.hpp"
#include "core/copy.hpp"
#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::solve {
namespace {

void conjugate_in_place(Queue& queue, const dense::AnyView& a) {
  if (dense::is_empty(a)) return;
  dense::with_type_of(
      a, [&]<class T>(T) { copy_part<T>(queue, Part::all, {dense::typed<T>(a), true}, dense::typed<T>(a)); });
}

}  // namespace

Result solve_conjugated(Queue& queue, const Request& request, const std::function<Result(const Request&)>& solve) {
  if (!dense::has_two_parts(request.b.type)) return solve(request);
  const dense::AnyMatrix b(queue, request.b.type, request.b.rows, request.b.cols);
  const dense::AnyMatrix x(queue, request.x.type, request.x.rows, request.x.cols);
  Request conjugated{b, x, request.options, request.cancels};
  copy_elements(queue, request.b, b);
  conjugate_in_place(queue, b);
  if (gabbro_vector_view& guess = conjugated.options.guess; guess.type != 0) {
    copy_elements(queue, {guess.type, guess.data, guess.size, 1, guess.stride, 0}, x);
    conjugate_in_place(queue, x);
    guess = {x.type, x.data, x.rows, 1};
  }
  Result result = solve(conjugated);
  conjugate_in_place(queue, x);
  copy_elements(queue, x, request.x);
  queue.finish();
  return result;
}

}  // namespace gabbro::impl::solve
