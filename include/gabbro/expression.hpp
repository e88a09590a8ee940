// Mathematics on vectors and scalars as it is written on paper. expression.h says what the library does with it.
#pragma once

#include <complex>
#include <gabbro/blas.hpp>
#include <gabbro/formula.hpp>
#include <gabbro/norm.hpp>
#include <gabbro/slice.hpp>
#include <gabbro/sparse.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace gabbro {

// A vector that is computed when it is assigned. It shares its operands' memory, and reads their values only then.
template <class T>
class [[nodiscard]] Expression {
 public:
  using value_type = T;

  explicit Expression(detail::Formula formula) : formula_(std::move(formula)) {}
  explicit Expression(const Vector<T>& x) { Slice<const T>(x).add_to(formula_); }

  [[nodiscard]] Queue queue() const { return formula_.queue(); }
  [[nodiscard]] Index size() const { return formula_.size(); }
  [[nodiscard]] std::vector<T> to_host() const { return Vector<T>(*this).to_host(); }

  // What assignment calls.
  template <class U>
    requires(std::is_same_v<Real<U>, Real<T>> && (is_complex<U> || !is_complex<T>))
  void store(const Queue& queue, VectorView<U> to) const {
    formula_.evaluate(queue, to.c_view());
  }
  void add_to(detail::Formula& formula) const& { formula.add_formula(formula_); }
  [[nodiscard]] detail::Formula take() && { return std::move(formula_); }

 private:
  detail::Formula formula_;
};

namespace detail {

enum class Rank : unsigned char { none, number, element, scalar, vector };

template <class T, Rank Value>
struct OperandOf {
  using Type = std::remove_const_t<T>;
  static constexpr Rank rank = Value;
};

template <class X>
struct OperandTraits : OperandOf<X, std::is_arithmetic_v<X> ? Rank::number : Rank::none> {};
template <class R>
struct OperandTraits<std::complex<R>> : OperandOf<std::complex<R>, Rank::number> {};
template <class T>
struct OperandTraits<ElementRef<T>> : OperandOf<T, Rank::element> {};
template <class T>
struct OperandTraits<Scalar<T>> : OperandOf<T, Rank::scalar> {};
template <class T>
struct OperandTraits<Vector<T>> : OperandOf<T, Rank::vector> {};
template <class T>
struct OperandTraits<Slice<T>> : OperandOf<T, Rank::vector> {};
template <class T>
struct OperandTraits<Expression<T>> : OperandOf<T, Rank::vector> {};

template <class X>
using TypeOf = typename OperandTraits<std::remove_cvref_t<X>>::Type;
template <class X>
inline constexpr Rank rank_of = OperandTraits<std::remove_cvref_t<X>>::rank;

template <class X>
concept VectorOperand = rank_of<X> == Rank::vector;
template <class X>
concept DeviceOperand = rank_of<X> == Rank::scalar || VectorOperand<X>;
template <class A, class B>
concept Operands = rank_of<A> != Rank::none && rank_of<B> != Rank::none && (DeviceOperand<A> || DeviceOperand<B>);
template <class X>
concept Assignable = DeviceOperand<X> && !std::is_same_v<std::remove_cvref_t<X>, Expression<TypeOf<X>>>;

template <class T>
inline constexpr bool has_two_parts = false;
template <class R>
inline constexpr bool has_two_parts<std::complex<R>> = true;

// A number takes the precision R of the other operands.
template <class R, class X>
void add_operand(Formula& formula, const X& x) {
  using T = TypeOf<X>;
  static_assert(std::is_floating_point_v<R>, "an expression takes no vector of integers");
  if constexpr (rank_of<X> != Rank::number) {
    static_assert(std::is_same_v<Real<T>, R>, "an expression has one precision: it cannot mix float and double");
  }
  if constexpr (std::is_arithmetic_v<X>) {
    formula.add_number(type_tag<R>, static_cast<double>(x));
  } else if constexpr (rank_of<X> == Rank::number) {
    formula.add_number(type_tag<std::complex<R>>, static_cast<std::complex<double>>(x));
  } else if constexpr (rank_of<X> == Rank::scalar) {
    formula.add_scalar(x.queue(), x.view().c_view(), Owners::memory(x));
  } else if constexpr (requires { x.add_to(formula); }) {
    x.add_to(formula);
  } else {
    formula.add_vector(x.queue(), x.view().c_view(), Owners::memory(x));
  }
}

template <class R, class X>
Formula formula_of(X&& x) {
  if constexpr (std::is_same_v<X, Expression<R>> || std::is_same_v<X, Expression<std::complex<R>>>) {
    return std::forward<X>(x).take();
  } else {
    Formula formula;
    add_operand<R>(formula, x);
    return formula;
  }
}

template <class T>
void store(const Formula& formula, Scalar<T>& to) {
  formula.evaluate(to.queue(), VectorView<T>(to.view().data(), 1).c_view());
}

// Arithmetic on scalars is queued at once, so that it keeps its value when an operand changes, as a number would.
template <class T, bool IsVector>
auto outcome(Formula formula, gabbro_term_kind function) {
  formula.add_function(function);
  if constexpr (IsVector) {
    return Expression<T>(std::move(formula));
  } else {
    auto value = Scalar<T>::uninitialized(formula.queue());
    store(formula, value);
    return value;
  }
}

template <class A, class B>
auto combine(gabbro_term_kind function, A&& a, const B& b) {
  using R = Real<TypeOf<std::conditional_t<DeviceOperand<A>, A, B>>>;
  using T = std::conditional_t<has_two_parts<TypeOf<A>> || has_two_parts<TypeOf<B>>, std::complex<R>, R>;
  Formula formula = formula_of<R>(std::forward<A>(a));
  add_operand<R>(formula, b);
  constexpr bool is_vector = VectorOperand<A> || VectorOperand<B>;
  return outcome<T, is_vector>(std::move(formula), function);
}

template <class X, class B>
void update(gabbro_term_kind function, X& x, const B& b) {
  static_assert(has_two_parts<TypeOf<X>> || !has_two_parts<TypeOf<B>>, "a complex value does not fit a real one");
  static_assert(VectorOperand<X> || !VectorOperand<B>, "a vector does not fit a scalar");
  Formula formula = formula_of<Real<TypeOf<X>>>(x);
  add_operand<Real<TypeOf<X>>>(formula, b);
  formula.add_function(function);
  if constexpr (VectorOperand<X>) {
    x = Expression<TypeOf<X>>(std::move(formula));
  } else {
    store(formula, x);
  }
}

template <class T, class X>
Formula factor_of(X&& x) {
  static_assert(has_two_parts<T> || !has_two_parts<TypeOf<X>>, "a real matrix cannot multiply a complex vector");
  return formula_of<Real<T>>(std::forward<X>(x));
}

// A reference to an operand whose elements are in memory as T. Any other is computed into a new vector.
template <class T, class X>
decltype(auto) in_memory(const X& x) {
  if constexpr (Assignable<X> && std::is_same_v<TypeOf<X>, T>) {
    return x;
  } else {
    return Vector<T>(Expression<T>(formula_of<Real<T>>(x)));
  }
}

template <class X, class Y>
void check_one_queue(const X& x, const Y& y) {
  Formula formula;
  formula.use_queue(x.queue().handle());
  formula.check_queue(y.queue().handle());
}

// Of the matrix that has x as its one column.
template <class X>
Scalar<Real<TypeOf<X>>> column_norm(Norm norm, const X& x) {
  using T = TypeOf<X>;
  const auto& stored = in_memory<T>(x);
  const VectorView<const T> view = stored.view();
  auto result = Scalar<Real<T>>::uninitialized(stored.queue());
  if (norm == Norm::frobenius) {
    blas::nrm2(stored.queue(), view, result);
  } else if (norm == Norm::one && !is_complex<T>) {
    blas::asum(stored.queue(), view, result);
  } else {
    blas::lange(stored.queue(), norm, MatrixView<const T>(view.data(), view.size(), 1, view.stride(), 0), result);
  }
  return result;
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_BINARY(name, KIND, takes_complex)                                                       \
  template <class A, class B>                                                                          \
    requires detail::Operands<A, B> && (takes_complex || !(detail::has_two_parts<detail::TypeOf<A>> || \
                                                           detail::has_two_parts<detail::TypeOf<B>>))  \
  [[nodiscard]] auto name(A&& a, const B& b) {                                                         \
    return detail::combine(GABBRO_TERM_##KIND, std::forward<A>(a), b);                                 \
  }
#define GABBRO_UPDATE(name, KIND)             \
  template <detail::Assignable X, class B>    \
    requires detail::Operands<X, B>           \
  X&& name(X&& x, const B& b) {               \
    detail::update(GABBRO_TERM_##KIND, x, b); \
    return std::forward<X>(x);                \
  }
#define GABBRO_UNARY(name, KIND, Outcome, takes_complex)                                                       \
  template <detail::DeviceOperand X>                                                                           \
    requires(takes_complex || !detail::has_two_parts<detail::TypeOf<X>>)                                       \
  [[nodiscard]] auto name(X&& x) {                                                                             \
    using T = detail::TypeOf<X>;                                                                               \
    return detail::outcome<Outcome, detail::VectorOperand<X>>(detail::formula_of<Real<T>>(std::forward<X>(x)), \
                                                              GABBRO_TERM_##KIND);                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Element by element. The outcome is an Expression if an operand is a vector, and else a Scalar.
GABBRO_BINARY(operator+, ADD, true)
GABBRO_BINARY(operator-, SUBTRACT, true)
GABBRO_BINARY(operator*, MULTIPLY, true)
GABBRO_BINARY(operator/, DIVIDE, true)
GABBRO_BINARY(pow, POW, true)
GABBRO_BINARY(minimum, MINIMUM, false)
GABBRO_BINARY(maximum, MAXIMUM, false)
GABBRO_UPDATE(operator+=, ADD)
GABBRO_UPDATE(operator-=, SUBTRACT)
GABBRO_UPDATE(operator*=, MULTIPLY)
GABBRO_UPDATE(operator/=, DIVIDE)
GABBRO_UNARY(operator-, NEGATE, T, true)
GABBRO_UNARY(conj, CONJ, T, true)
GABBRO_UNARY(real, REAL, Real<T>, true)
GABBRO_UNARY(imag, IMAG, Real<T>, true)
GABBRO_UNARY(abs, ABS, Real<T>, true)
GABBRO_UNARY(sqrt, SQRT, T, true)
GABBRO_UNARY(exp, EXP, T, true)
GABBRO_UNARY(log, LOG, T, true)
GABBRO_UNARY(log10, LOG10, T, true)
GABBRO_UNARY(sin, SIN, T, true)
GABBRO_UNARY(cos, COS, T, true)
GABBRO_UNARY(tan, TAN, T, true)
GABBRO_UNARY(sinh, SINH, T, true)
GABBRO_UNARY(cosh, COSH, T, true)
GABBRO_UNARY(tanh, TANH, T, true)
GABBRO_UNARY(asin, ASIN, T, false)
GABBRO_UNARY(acos, ACOS, T, false)
GABBRO_UNARY(atan, ATAN, T, false)
GABBRO_UNARY(floor, FLOOR, T, false)
GABBRO_UNARY(ceil, CEIL, T, false)
#undef GABBRO_BINARY
#undef GABBRO_UPDATE
#undef GABBRO_UNARY

// op(A) x. A view does not keep its matrix alive.
template <class T, detail::VectorOperand X>
Expression<std::remove_const_t<T>> product(Op op, MatrixView<T> a, X&& x) {
  detail::Formula formula = detail::factor_of<std::remove_const_t<T>>(std::forward<X>(x));
  formula.add_product(op, a.c_view(), {});
  return Expression<std::remove_const_t<T>>(std::move(formula));
}

template <class T, detail::VectorOperand X>
Expression<T> product(Op op, const Matrix<T>& a, X&& x) {
  detail::Formula formula = detail::factor_of<T>(std::forward<X>(x));
  formula.check_queue(a.queue().handle());
  formula.add_product(op, a.view().c_view(), detail::Owners::memory(a));
  return Expression<T>(std::move(formula));
}

template <class T, detail::VectorOperand X>
Expression<T> product(Op op, const SparseMatrix<T>& a, X&& x) {
  detail::Formula formula = detail::factor_of<T>(std::forward<X>(x));
  formula.check_queue(a.queue().handle());
  formula.add_product(op, a.handle(), a.rows(), a.cols());
  return Expression<T>(std::move(formula));
}

template <class A, detail::VectorOperand X>
auto operator*(const A& a, X&& x) -> decltype(gabbro::product(Op::none, a, std::forward<X>(x))) {
  return gabbro::product(Op::none, a, std::forward<X>(x));
}

// The sum of conj(x_i) y_i. These four do not wait, and compute an Expression into a temporary first.
template <detail::VectorOperand X, detail::VectorOperand Y>
[[nodiscard]] auto dot(const X& x, const Y& y) {
  using T = typename decltype(x * y)::value_type;
  detail::check_one_queue(x, y);
  auto result = Scalar<T>::uninitialized(x.queue());
  blas::dot(result.queue(), detail::in_memory<T>(x).view(), detail::in_memory<T>(y).view(), result);
  return result;
}

// The sum of the magnitudes, the Euclidean norm, and the largest magnitude.
template <detail::VectorOperand X>
[[nodiscard]] Scalar<Real<detail::TypeOf<X>>> norm1(const X& x) {
  return detail::column_norm(Norm::one, x);
}
template <detail::VectorOperand X>
[[nodiscard]] Scalar<Real<detail::TypeOf<X>>> norm2(const X& x) {
  return detail::column_norm(Norm::frobenius, x);
}
template <detail::VectorOperand X>
[[nodiscard]] Scalar<Real<detail::TypeOf<X>>> norm_inf(const X& x) {
  return detail::column_norm(Norm::largest, x);
}

// (x, y) = (c x + s y, c y - conj(s) x)
template <detail::Assignable X, detail::Assignable Y>
void plane_rotation(X&& x, Y&& y, Coefficient<Real<detail::TypeOf<X>>> c, Coefficient<detail::TypeOf<X>> s) {
  detail::check_one_queue(x, y);
  blas::rot(x.queue(), x.view(), y.view(), c, s);
}

// In place, so that views and captured graphs follow. std::swap exchanges two vectors' memory instead.
template <detail::Assignable X, detail::Assignable Y>
void swap_elements(X&& x, Y&& y) {
  detail::check_one_queue(x, y);
  blas::swap(x.queue(), x.view(), y.view());
}

}  // namespace gabbro
