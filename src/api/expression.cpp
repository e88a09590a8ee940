#include <gabbro/blas2.h>
#include <gabbro/expression.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"
#include "api/operands.hpp"
#include "blas/expression/compile.hpp"
#include "core/copy.hpp"
#include "core/half/convert.hpp"

namespace gabbro::impl::expression {
namespace {

enum class Domain : unsigned char { any, to_real, real };

struct Function {
  gabbro_term_kind kind;
  Opcode opcode;
  const char* name;
  Domain domain = Domain::any;

  [[nodiscard]] bool binary() const { return opcode < op_negate; }
};

constexpr std::array functions{
    Function{GABBRO_TERM_ADD, op_add, "+"},
    Function{GABBRO_TERM_SUBTRACT, op_subtract, "-"},
    Function{GABBRO_TERM_MULTIPLY, op_multiply, "*"},
    Function{GABBRO_TERM_DIVIDE, op_divide, "/"},
    Function{GABBRO_TERM_POW, op_pow, "pow"},
    Function{GABBRO_TERM_MINIMUM, op_minimum, "minimum", Domain::real},
    Function{GABBRO_TERM_MAXIMUM, op_maximum, "maximum", Domain::real},
    Function{GABBRO_TERM_NEGATE, op_negate, "-"},
    Function{GABBRO_TERM_CONJ, op_conj, "conj"},
    Function{GABBRO_TERM_REAL, op_real, "real", Domain::to_real},
    Function{GABBRO_TERM_IMAG, op_imag, "imag", Domain::to_real},
    Function{GABBRO_TERM_ABS, op_abs, "abs", Domain::to_real},
    Function{GABBRO_TERM_SQRT, op_sqrt, "sqrt"},
    Function{GABBRO_TERM_EXP, op_exp, "exp"},
    Function{GABBRO_TERM_LOG, op_log, "log"},
    Function{GABBRO_TERM_LOG10, op_log10, "log10"},
    Function{GABBRO_TERM_SIN, op_sin, "sin"},
    Function{GABBRO_TERM_COS, op_cos, "cos"},
    Function{GABBRO_TERM_TAN, op_tan, "tan"},
    Function{GABBRO_TERM_SINH, op_sinh, "sinh"},
    Function{GABBRO_TERM_COSH, op_cosh, "cosh"},
    Function{GABBRO_TERM_TANH, op_tanh, "tanh"},
    Function{GABBRO_TERM_ASIN, op_asin, "asin", Domain::real},
    Function{GABBRO_TERM_ACOS, op_acos, "acos", Domain::real},
    Function{GABBRO_TERM_ATAN, op_atan, "atan", Domain::real},
    Function{GABBRO_TERM_FLOOR, op_floor, "floor", Domain::real},
    Function{GABBRO_TERM_CEIL, op_ceil, "ceil", Domain::real},
};

const Function& function_of(gabbro_term_kind kind) {
  for (const Function& function : functions) {
    if (function.kind == kind) return function;
  }
  fail(Status::invalid_argument, kind, " is no gabbro_term_kind");
}

bool is_product(const gabbro_term& term) {
  return term.kind == GABBRO_TERM_DENSE_PRODUCT || term.kind == GABBRO_TERM_SPARSE_PRODUCT;
}

struct Shape {
  gabbro_type type;
  Index size;
};

// A term, with the shape of the value that it gives.
struct CheckedTerm {
  gabbro_term term;
  Shape shape;
};

// Goes through all terms before anything is launched.
class Checker {
 public:
  Checker(const Queue& queue, const gabbro_vector_view& result) : queue_(queue), result_(result) {
    with_scalar_type(result.type, "the result", [](auto /*type*/) {});
    check_matrix(queue, as_matrix(result), result.type, true, Place::device, "the result");
  }

  Shape add(const gabbro_term& term) {
    const Shape shape = shape_of(term);
    stack_.push_back(shape);
    return shape;
  }

  void finish() const {
    require(stack_.size() == 1, "the terms leave ", stack_.size(), " values, but must leave one");
    const auto [type, size] = stack_.front();
    require(size == any_size || size == result_.size, "the expression has ", size, " elements, but the result has ",
            result_.size);
    require(!is_complex_type(type) || is_complex_type(result_.type),
            "the expression is complex, but the result is real; take its real part or its magnitude");
  }

  [[nodiscard]] bool reads_result() const { return reads_result_; }

 private:
  Shape shape_of(const gabbro_term& term) {
    if (term.kind == GABBRO_TERM_VECTOR) {
      check_operand(as_matrix(term.vector), Place::device, "a vector");
      return {term.vector.type, term.vector.size};
    }
    if (term.kind == GABBRO_TERM_SCALAR) {
      check_operand(as_matrix(as_vector(term.scalar)), Place::device_or_host, "a scalar");
      return {term.scalar.type, any_size};
    }
    return is_product(term) ? of_product(term) : of_function(function_of(term.kind));
  }

  void check_type(gabbro_type type, const char* name) const {
    require(type == scalar_type(is_double_type(result_.type), is_complex_type(type)), name, " holds ", type_name(type),
            ", but the result holds ", type_name(result_.type), "; an expression has one precision");
  }

  void check_operand(const gabbro_matrix_view& view, Place place, const char* name) {
    check_type(view.type, name);
    check_matrix(queue_, view, view.type, false, place, name);
    reads_result_ = reads_result_ || overlap(view, as_matrix(result_));
  }

  Shape pop(const char* name) {
    require(!stack_.empty(), name, " lacks an operand; the terms are in postfix order");
    const Shape latest = stack_.back();
    stack_.pop_back();
    return latest;
  }

  Shape of_function(const Function& function) {
    const Shape b = pop(function.name);
    const Shape a = function.binary() ? pop(function.name) : b;
    require(a.size == b.size || a.size == any_size || b.size == any_size, "the operands of ", function.name, " have ",
            a.size, " and ", b.size, " elements");
    const bool complex = is_complex_type(a.type) || is_complex_type(b.type);
    require(!complex || function.domain != Domain::real, function.name, " takes only real values");
    return {scalar_type(is_double_type(a.type), complex && function.domain == Domain::any), std::max(a.size, b.size)};
  }

  Shape of_product(const gabbro_term& term) {
    gabbro_matrix_view a = term.dense;
    if (term.kind == GABBRO_TERM_DENSE_PRODUCT) {
      check_operand(a, Place::device, "a matrix");
    } else {
      auto info = detail::sized<gabbro_sparse_info>();
      detail::check(gabbro_sparse_describe(&not_null(term.sparse, "a sparse matrix"), &info));
      check_operand(as_matrix(info.values), Place::device, "a sparse matrix");
      a = {
          .type = info.values.type, .data = {}, .rows = info.rows, .cols = info.cols, .row_stride = 0, .col_stride = 0};
    }
    require(term.op >= GABBRO_OP_NONE && term.op <= GABBRO_OP_ADJOINT, term.op, " is no gabbro_op");
    if (term.op != GABBRO_OP_NONE) std::swap(a.rows, a.cols);
    const Shape x = pop("a product");
    require(x.size != any_size, "a matrix multiplies a vector, not a scalar");
    require(x.size == a.cols, "a matrix of ", a.rows, " x ", a.cols, " cannot multiply a vector of ", x.size,
            " elements");
    require(is_complex_type(a.type) || !is_complex_type(x.type), "a real matrix cannot multiply a complex vector");
    return {a.type, a.rows};
  }

  const Queue& queue_;
  gabbro_vector_view result_;
  std::vector<Shape> stack_;
  bool reads_result_ = false;
};

Source source_of(const gabbro_scalar_view& scalar) {
  if (scalar.data.device != nullptr) return {.kind = Source::Kind::scalar, .view = as_vector(scalar)};
  return with_scalar_type(scalar.type, "a scalar", [&]<class T>(T /*type*/) {
    const T value = *Pointer<const T>(scalar.data).raw();
    return Source{
        .kind = Source::Kind::number, .view = {scalar.type, {}, 1, 1}, .number = {real_part(value), imag_part(value)}};
  });
}

void multiply(gabbro_queue& queue, const gabbro_term& term, const gabbro_vector_view& x, const gabbro_vector_view& y) {
  with_scalar_type(y.type, "a matrix", [&]<class T>(T zero) {
    const T one = make<T>(1);
    const gabbro_scalar_view alpha = ScalarView<const T>(one).c_view();
    const gabbro_scalar_view beta = ScalarView<const T>(zero).c_view();
    detail::check(term.kind == GABBRO_TERM_DENSE_PRODUCT
                      ? gabbro_gemv(&queue, term.op, alpha, term.dense, x, beta, y)
                      : gabbro_sparse_multiply(&queue, term.op, alpha, term.sparse, x, beta, y));
  });
}

bool is_result(const gabbro_vector_view& view, const gabbro_vector_view& result) {
  return view.type == result.type && view.size == result.size && identical(as_matrix(view), as_matrix(result));
}

// Straight into the result, unless one thread would write what another still has to read.
void store(Queue& queue, const Part& value, const gabbro_vector_view& result) {
  if (value.is_operand() && value.size != any_size && is_result(value.view(), result)) return;
  const bool clashes = std::ranges::any_of(value.program, [&](const Step& step) {
    const Source& source = step.source;
    const bool in_memory = source.kind == Source::Kind::vector || source.kind == Source::Kind::scalar;
    return in_memory && overlap(source.view, result) && !is_result(source.view, result);
  });
  if (!clashes && fits(queue, value.program, result.type)) return interpret(queue, value.program, result);
  const Part copy = computed(queue, value, value.type);
  interpret(queue, copy.program, result);
}

// While nothing else needs the result's memory, a product may use it instead of a temporary.
void evaluate(gabbro_queue& queue, const std::vector<CheckedTerm>& terms, const gabbro_vector_view& result,
              bool result_is_free) {
  std::vector<Part> stack;
  const auto pop = [&] {
    Part latest = std::move(stack.back());
    stack.pop_back();
    return latest;
  };
  for (const auto& [term, shape] : terms) {
    if (term.kind == GABBRO_TERM_VECTOR) {
      stack.push_back(Part::of({.kind = Source::Kind::vector, .view = term.vector}));
    } else if (term.kind == GABBRO_TERM_SCALAR) {
      stack.push_back(Part::of(source_of(term.scalar)));
    } else if (is_product(term)) {
      Part x = pop();
      if (!x.is_operand() || x.type != shape.type) x = computed(queue, x, shape.type);
      const bool in_place =
          shape.type == result.type && shape.size == result.size && std::exchange(result_is_free, false);
      stack.push_back(in_place ? Part::of({.kind = Source::Kind::vector, .view = result})
                               : temporary(queue, shape.type, shape.size));
      multiply(queue, term, x.view(), stack.back().view());
    } else if (const Function& function = function_of(term.kind); function.binary()) {
      Part b = pop();
      stack.back() = apply(queue, function.opcode, shape.type, std::move(stack.back()), std::move(b));
    } else {
      stack.back() = apply(queue, function.opcode, shape.type, std::move(stack.back()));
    }
  }
  store(queue, stack.front(), result);
}

// The floats that stand in for the 16-bit operands and result. An operand that comes again is widened only once.
class StandIns {
 public:
  explicit StandIns(Queue& queue) : queue_(queue) {}

  gabbro_vector_view for_result(const gabbro_vector_view& result) {
    if (!half::is_16_bit(result.type)) return result;
    check_matrix(queue_, as_matrix(result), result.type, true, Place::device, "the result");
    return result_.emplace(queue_, as_matrix(result), false).vector();
  }

  void widen(gabbro_term& term) {
    if (term.kind == GABBRO_TERM_VECTOR && half::is_16_bit(term.vector.type)) {
      term.vector = for_operand(as_matrix(term.vector), "a vector").vector();
    } else if (term.kind == GABBRO_TERM_DENSE_PRODUCT && half::is_16_bit(term.dense.type)) {
      term.dense = for_operand(term.dense, "a matrix").matrix();
    } else if (term.kind == GABBRO_TERM_SCALAR && half::is_16_bit(term.scalar.type)) {
      term.scalar = {GABBRO_FLOAT, for_operand(as_matrix(as_vector(term.scalar)), "a 16-bit scalar").matrix().data};
    }
  }

  void write_back() const {
    if (result_) result_->write_back(queue_);
  }

 private:
  const half::Widened& for_operand(const gabbro_matrix_view& view, const char* name) {
    check_matrix(queue_, view, view.type, false, Place::device, name);
    for (const auto& [known, widened] : operands_) {
      const bool alike = known.type == view.type && known.rows == view.rows && known.cols == view.cols;
      if (alike && identical(known, view)) return widened;
    }
    return operands_.emplace_back(view, half::Widened(queue_, view)).second;
  }

  Queue& queue_;
  std::vector<std::pair<gabbro_matrix_view, half::Widened>> operands_;
  std::optional<half::Widened> result_;
};

}  // namespace
}  // namespace gabbro::impl::expression

using namespace gabbro::impl;

gabbro_status gabbro_evaluate(gabbro_queue* queue, const gabbro_term* terms, int64_t count, gabbro_vector_view result) {
  return guarded("evaluate", [&] {
    gabbro_queue& on = not_null(queue, "queue");
    require(count > 0, "count is ", count, ", but an expression has at least one term");
    const std::size_t size = not_null(terms, "terms").size;
    require(size >= sizeof size && size % alignof(gabbro_term) == 0, "terms.size is ", size,
            "; set it to the struct's sizeof");

    expression::StandIns stand_ins(on);
    result = stand_ins.for_result(result);
    expression::Checker checker(on, result);
    std::vector<expression::CheckedTerm> checked;
    const auto* next = reinterpret_cast<const char*>(terms);
    for (int64_t i = 0; i < count; ++i, next += size) {
      const auto* given = reinterpret_cast<const gabbro_term*>(next);
      require(given->size == size, "terms[", i, "].size is ", given->size, ", but that of the first is ", size);
      gabbro_term term = read_struct(given, "a term");
      stand_ins.widen(term);
      checked.push_back({term, checker.add(term)});
    }
    checker.finish();
    expression::evaluate(on, checked, result, !checker.reads_result());
    stand_ins.write_back();
  });
}
