#include "api/matrix_blas.hpp"

#include "api/half.hpp"
#include "blas/elements.hpp"
#include "blas/symmetric.hpp"

namespace gabbro::impl {
namespace {

template <class T>
Input<T> input(const Queue& queue, const Named& operand, const Named& output, Op op = Op::none) {
  const Input<T> matrix = matrix_operand<const T>(queue, operand.view, operand.name);
  check_apart({output}, {operand});
  return matrix.with(op);
}

// One on the host is read now, so it may lie anywhere.
template <class T>
Factor<T> factor(const Queue& queue, const gabbro_scalar_view* view, const char* name, const Named& output) {
  if (view == nullptr) return constant<T>(1);
  const Pointer<const T> place = scalar_operand<const T>(queue, *view, name);
  if (!place.on_host()) check_apart({output}, {{*view, name}});
  return Factor<T>::at(place);
}

// A coefficient that must be real in a Hermitian routine. `storage` holds it if it is on the device and must be
// widened.
template <class T>
Factor<T> mirror_factor(Queue& queue, Op mirror, const gabbro_scalar_view* view, const char* name, const Named& output,
                        Array<T>& storage) {
  if (mirror != Op::adjoint || !has_imaginary<T>) return factor<T>(queue, view, name, output);
  const Factor<RealOf<T>> real = factor<RealOf<T>>(queue, view, name, output);
  if (!real.on_device) return {make<T>(real.value)};
  storage = Array<T>(queue, 1);
  queue.zero(storage.data(), 1);
  queue.copy(real.on_device, reinterpret<RealOf<T>>(storage.data()), 1);
  return {{}, storage.data()};
}

template <class T>
Factor<T> conjugate_of(Queue& queue, const Factor<T>& given, Array<T>& storage) {
  if (!given.on_device) return {conjugate(given.value)};
  storage = Array<T>(queue, 1);
  copy_part<T>(queue, Part::all, {{given.on_device, 1, 1}, true}, {storage.data(), 1, 1});
  return {{}, storage.data()};
}

// Calls the body with the output, checked, as a view of its own type.
template <class Body>
void with_output(const Queue& queue, const Named& output, const Body& body) {
  with_scalar_type(output.view.type, output.name,
                   [&]<class T>(T) { body(matrix_operand<T>(queue, output.view, output.name)); });
}

// op(A) of an update of C's triangle.
template <class T>
Input<T> update_factor(const Queue& queue, Op mirror, Op op, const Named& a, const Named& c) {
  require(!has_imaginary<T> || op == Op::none || op == mirror, "op is the ",
          op == Op::adjoint ? "adjoint" : "transpose", ", which a complex matrix does not allow here; use the ",
          op == Op::adjoint ? "transpose, or the Hermitian routine" : "adjoint, or the symmetric routine");
  const Input<T> matrix = input<T>(queue, a, c, op);
  check_square(c);
  check_shape(a, op, c.view.rows, matrix.cols(), c);
  return matrix;
}

// A product or solve from the right is one from the left, transposed.
template <class T>
struct FromLeft {
  FromLeft(const Queue& queue, const TriangularModes& modes, const Named& triangle, const Named& other,
           MatrixView<T> sides)
      : a(Triangular<T>{input<T>(queue, triangle, other), modes.triangle, modes.diagonal}.with(modes.op)), b(sides) {
    if (modes.side == Side::right) {
      a = a.transposed();
      b = b.transposed();
    }
    check_shape(triangle, Op::none, b.rows(), b.rows(), other);
  }

  Triangular<T> a;
  MatrixView<T> b;
};

}  // namespace

void check_shape(const Named& operand, Op op, Index rows, Index cols, const Named& other) {
  if (op != Op::none) std::swap(rows, cols);
  const gabbro_matrix_view& view = operand.view;
  if (view.rows == rows && view.cols == cols) return;
  require(!operand.is_vector, operand.name, " has ", view.rows, " elements, but must have ", rows, " to fit ",
          other.name);
  fail(Status::invalid_argument, operand.name, " is ", view.rows, " x ", view.cols, ", but must be ", rows, " x ", cols,
       " to fit ", other.name);
}

void check_square(const Named& operand) {
  require(operand.view.rows == operand.view.cols, operand.name, " is ", operand.view.rows, " x ", operand.view.cols,
          ", but must be square");
}

void general_product(Queue& queue, Op op_a, Op op_b, const gabbro_scalar_view& alpha, const Named& a, const Named& b,
                     const gabbro_scalar_view* beta, const Named& c) {
  if (half::is_16_bit(a.view.type)) return half::checked_product(queue, op_a, op_b, alpha, a, b, beta, c);
  with_output(queue, c, [&]<class T>(MatrixView<T> result) {
    const Input<T> left = input<T>(queue, a, c, op_a);
    const Input<T> right = input<T>(queue, b, c, op_b);
    check_shape(b, op_b, left.cols(), right.cols(), a);
    check_shape(c, Op::none, left.rows(), result.cols(), a);
    check_shape(c, Op::none, result.rows(), right.cols(), b);
    gemm(queue, factor<T>(queue, &alpha, "alpha", c), left, right, factor<T>(queue, beta, "beta", c), result);
  });
}

void mirrored_product(Queue& queue, Op mirror, Side side, Triangle triangle, const gabbro_scalar_view& alpha,
                      const Named& a, const Named& b, const gabbro_scalar_view& beta, const Named& c) {
  with_output(queue, c, [&]<class T>(MatrixView<T> result) {
    Mirrored<T> matrix{input<T>(queue, a, c), triangle, mirror == Op::adjoint};
    Input<T> other = input<T>(queue, b, c);
    if (side == Side::right) {
      matrix = matrix.transposed();
      other = other.transposed();
      result = result.transposed();
    }
    check_shape(a, Op::none, result.rows(), result.rows(), c);
    check_shape(b, Op::none, c.view.rows, c.view.cols, c);
    multiply_mirrored(queue, factor<T>(queue, &alpha, "alpha", c), matrix, other, factor<T>(queue, &beta, "beta", c),
                      result);
  });
}

void rank_update(Queue& queue, Op mirror, Triangle triangle, Op op, const gabbro_scalar_view& alpha, const Named& a,
                 const gabbro_scalar_view* beta, const Named& c) {
  with_output(queue, c, [&]<class T>(MatrixView<T> result) {
    const Input<T> left = update_factor<T>(queue, mirror, op, a, c);
    Array<T> alpha_storage;
    Array<T> beta_storage;
    const Factor<T> of_product = mirror_factor(queue, mirror, &alpha, "alpha", c, alpha_storage);
    const Factor<T> of_old = mirror_factor(queue, mirror, beta, "beta", c, beta_storage);
    gemm(queue, of_product, left, left.with(mirror), of_old, result, {part_of(triangle), mirror == Op::adjoint});
  });
}

void double_rank_update(Queue& queue, Op mirror, Triangle triangle, Op op, const gabbro_scalar_view& alpha,
                        const Named& a, const Named& b, const gabbro_scalar_view* beta, const Named& c) {
  with_output(queue, c, [&]<class T>(MatrixView<T> result) {
    const Input<T> left = update_factor<T>(queue, mirror, op, a, c);
    const Input<T> right = update_factor<T>(queue, mirror, op, b, c);
    check_shape(b, Op::none, a.view.rows, a.view.cols, a);
    const GemmMode mode{part_of(triangle), mirror == Op::adjoint && has_imaginary<T>};
    Array<T> alpha_storage;
    Array<T> beta_storage;
    const Factor<T> of_first = factor<T>(queue, &alpha, "alpha", c);
    const Factor<T> of_second = mode.real_diagonal ? conjugate_of(queue, of_first, alpha_storage) : of_first;
    const Factor<T> of_old = mirror_factor(queue, mirror, beta, "beta", c, beta_storage);
    gemm(queue, of_first, left, right.with(mirror), of_old, result, mode);
    gemm(queue, of_second, right, left.with(mirror), constant<T>(1), result, mode);
  });
}

void triangular_product(Queue& queue, const TriangularModes& modes, const gabbro_scalar_view* alpha, const Named& a,
                        const Named& b) {
  with_output(queue, b, [&]<class T>(MatrixView<T> result) {
    const FromLeft<T> problem(queue, modes, a, b, result);
    const Factor<T> scale = factor<T>(queue, alpha, "alpha", b);
    if (!is_constant(scale, 0)) multiply_from_left(queue, problem.a, problem.b);
    scale_part(queue, Part::all, scale, result);
  });
}

void triangular_solve(Queue& queue, const TriangularModes& modes, const gabbro_scalar_view* alpha, const Named& a,
                      const Named& b) {
  with_output(queue, b, [&]<class T>(MatrixView<T> result) {
    const FromLeft<T> problem(queue, modes, a, b, result);
    const Factor<T> scale = factor<T>(queue, alpha, "alpha", b);
    // First, because alpha may be what keeps the solution from overflowing.
    scale_part(queue, Part::all, scale, result);
    if (!is_constant(scale, 0)) solve_from_left(queue, problem.a, problem.b);
    if (scale.on_device) clear_if_zero(queue, scale.on_device, result);
  });
}

}  // namespace gabbro::impl
