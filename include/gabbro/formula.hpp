// What an Expression holds, whatever its type: terms for gabbro_evaluate, and a share in each operand's memory.
#pragma once

#include <gabbro/expression.h>

#include <complex>
#include <gabbro/owners.hpp>
#include <string>
#include <utility>
#include <vector>

namespace gabbro::detail {

// A template only so that a file which writes no expression does not compile its members.
template <class = void>
class BasicFormula {
 public:
  [[nodiscard]] Queue queue() const { return Queue::share(queue_.get()); }
  [[nodiscard]] Index size() const { return size_; }

  void add_vector(const Queue& queue, const gabbro_vector_view& x, BufferHandle memory) {
    use_queue(queue.handle());
    add(GABBRO_TERM_VECTOR, std::move(memory)).vector = x;
    size_ = x.size;
  }

  void add_scalar(const Queue& queue, const gabbro_scalar_view& x, BufferHandle memory) {
    use_queue(queue.handle());
    add(GABBRO_TERM_SCALAR, std::move(memory)).scalar = x;
  }

  void add_number(gabbro_type type, std::complex<double> value) {
    add(GABBRO_TERM_SCALAR).scalar.type = type;
    terms_.back().is_number = true;
    terms_.back().in_double = value;
    terms_.back().in_single = static_cast<std::complex<float>>(value);
  }

  void add_product(Op op, const gabbro_matrix_view& a, BufferHandle memory) {
    gabbro_term& term = add(GABBRO_TERM_DENSE_PRODUCT, std::move(memory));
    term.op = static_cast<gabbro_op>(op);
    term.dense = a;
    size_ = op == Op::none ? a.rows : a.cols;
  }

  void add_product(Op op, gabbro_sparse* a, Index rows, Index cols) {
    gabbro_term& term = add(GABBRO_TERM_SPARSE_PRODUCT);
    term.op = static_cast<gabbro_op>(op);
    term.sparse = a;
    terms_.back().sparse = SparseHandle::share(a);
    size_ = op == Op::none ? rows : cols;
  }

  void add_function(gabbro_term_kind kind) { add(kind); }

  // The library compares the sizes.
  void add_formula(const BasicFormula& other) {
    use_queue(other.queue_.get());
    terms_.insert(terms_.end(), other.terms_.begin(), other.terms_.end());
    size_ = other.size_;
  }

  // Work is ordered within one queue only, so an operand of another might not be ready.
  void use_queue(gabbro_queue* queue) {
    check_queue(queue);
    queue_ = QueueHandle::share(queue);
  }

  void evaluate(const Queue& queue, const gabbro_vector_view& result) const {
    check_queue(queue.handle());
    std::vector<gabbro_term> terms;
    terms.reserve(terms_.size());
    for (const Term& term : terms_) {
      terms.push_back(term.term);
      if (!term.is_number) continue;
      gabbro_scalar_view& number = terms.back().scalar;
      const bool single = number.type == GABBRO_FLOAT || number.type == GABBRO_COMPLEX_FLOAT;
      number.data = single ? Pointer(&term.in_single).address() : Pointer(&term.in_double).address();
    }
    check(gabbro_evaluate(queue.handle(), terms.data(), static_cast<Index>(terms.size()), result));
  }

  void check_queue(gabbro_queue* queue) const {
    if (queue_.get() == nullptr || queue_.get() == queue) return;
    throw Error(Status::invalid_argument, "expression: the operands belong to two queues, on " +
                                              this->queue().device().id + " and on " + Queue::share(queue).device().id +
                                              "; copy one, or on one device use Slice(queue, x.view())");
  }

 private:
  using QueueHandle = Handle<gabbro_queue, gabbro_queue_retain, gabbro_queue_release>;
  using SparseHandle = Handle<gabbro_sparse, gabbro_sparse_retain, gabbro_sparse_release>;

  struct Term {
    gabbro_term term = sized<gabbro_term>();
    BufferHandle memory;
    SparseHandle sparse;
    bool is_number = false;
    std::complex<float> in_single;
    std::complex<double> in_double;
  };

  gabbro_term& add(gabbro_term_kind kind, BufferHandle memory = {}) {
    Term& added = terms_.emplace_back();
    added.term.kind = kind;
    added.memory = std::move(memory);
    return added.term;
  }

  QueueHandle queue_;
  std::vector<Term> terms_;
  Index size_ = 1;
};

using Formula = BasicFormula<>;

}  // namespace gabbro::detail
