// The factorization objects of square matrices: LU, Cholesky, LDL^T and band LU.
#include "blas/elements.hpp"
#include "core/copy.hpp"
#include "dense/band/band.hpp"
#include "dense/cholesky/cholesky.hpp"
#include "dense/large/assisted.hpp"
#include "dense/ldlt/ldlt.hpp"
#include "dense/lu/lu.hpp"
#include "dense/objects/factorization.hpp"

namespace gabbro::impl::dense {
namespace {

// Its routines solve in place, and leave their status on the device.
class Square : public Factorization {
 public:
  Square(Queue& queue, gabbro_factor_kind kind, const AnyView& a, const gabbro_factor_options& options)
      : Factorization(queue, kind, a, options), status_(queue, 1) {
    if (kind != GABBRO_FACTOR_CHOLESKY) give_pivots(a.cols);
    if (kind == GABBRO_FACTOR_LDLT) give_scalars(a.cols);
  }

 protected:
  [[nodiscard]] Pointer<i32> pivots() const { return Pointer<i32>(info_.pivots.data); }
  [[nodiscard]] Pointer<i32> status() const { return status_.data(); }

  // For an assistant.
  [[nodiscard]] AnyView host_pivots() const { return large::as_host(MatrixView(pivots(), a_.cols, 1).c_view()); }
  void set_status(i32 value) const { queue_.upload(&value, status(), 1); }

  void invert_by_solving(const AnyView& inverse) const {
    with_type_of(a_, [&]<class T>(T) { set_part(queue_, Part::all, T{}, make<T>(1), typed<T>(inverse)); });
    solve_in_place(Op::none, inverse);
  }

  template <class T>
  void judge_status(MatrixView<T> factors, gabbro_outcome if_faulty = GABBRO_SINGULAR) {
    judge(as_column(factors.diagonal()).c_view(), queue_.read(status()), if_faulty);
  }

 private:
  virtual void solve_in_place(Op op, const AnyView& x) const = 0;

  void run_solve(Op op, const AnyView& b, const AnyView& x) const final {
    if (b.data.handle != x.data.handle || b.data.offset != x.data.offset) copy_elements(queue_, b, x);
    solve_in_place(op, x);
  }

  Array<i32> status_;
};

template <class T>
LogDeterminant<T> results_at(const gabbro_address& sign, const gabbro_address& logarithm) {
  return {Pointer<T>(sign), Pointer<RealOf<T>>(logarithm)};
}

template <class T>
class LuObject final : public Square {
 public:
  using Square::Square;

  void log_determinant(const gabbro_address& sign, const gabbro_address& logarithm) const override {
    require_factors();
    getrf_log_determinant<T>(queue_, typed<T>(a_), pivots(), results_at<T>(sign, logarithm));
  }

 private:
  void factor(Arithmetic arithmetic) override {
    if (Queue* const device = large::assistant_of(queue_)) {
      set_status(large::getrf({{device}}, large::as_host(a_), host_pivots(), arithmetic));
    } else {
      getrf(queue_, typed<T>(a_), pivots(), status(), arithmetic);
    }
    judge_status(typed<T>(a_));
  }
  void solve_in_place(Op op, const AnyView& x) const override {
    if (Queue* const device = large::assistant_for(queue_, x)) {
      return large::getrs(*device, op, large::as_host(a_), host_pivots(), large::as_host(x));
    }
    getrs<T>(queue_, op, typed<T>(a_), pivots(), typed<T>(x));
  }
  void run_invert(const AnyView& inverse) const override {
    if (large::assistant_of(queue_) != nullptr) return invert_by_solving(inverse);
    getri<T>(queue_, typed<T>(a_), pivots(), typed<T>(inverse));
  }
};

template <class T>
class CholeskyObject final : public Square {
 public:
  using Square::Square;

  void log_determinant(const gabbro_address& sign, const gabbro_address& logarithm) const override {
    require_factors();
    potrf_log_determinant<T>(queue_, typed<T>(a_), results_at<T>(sign, logarithm));
  }

 private:
  void factor(Arithmetic arithmetic) override {
    if (Queue* const device = large::assistant_of(queue_)) {
      set_status(large::potrf({{device}}, stored(), large::as_host(a_), arithmetic));
    } else {
      potrf(queue_, stored(), typed<T>(a_), status(), arithmetic);
    }
    judge_status(typed<T>(a_), GABBRO_NOT_POSITIVE_DEFINITE);
  }
  void solve_in_place(Op op, const AnyView& x) const override {
    const bool flipped = op == Op::transpose;
    const Triangle triangle = flipped ? opposite(stored()) : stored();
    const AnyView root = flipped ? transpose_of(a_) : a_;
    if (Queue* const device = large::assistant_for(queue_, x)) {
      return large::potrs(*device, triangle, large::as_host(root), large::as_host(x));
    }
    potrs<T>(queue_, triangle, typed<T>(root), typed<T>(x));
  }
  void run_invert(const AnyView& inverse) const override {
    if (large::assistant_of(queue_) != nullptr) return invert_by_solving(inverse);
    potri<T>(queue_, stored(), typed<T>(a_), typed<T>(inverse));
  }
};

template <class T>
class LdltObject final : public Square {
 public:
  using Square::Square;

  void log_determinant(const gabbro_address& sign, const gabbro_address& logarithm) const override {
    require_factors();
    dense::log_determinant<T>(queue_, ldlt().d(), {}, results_at<T>(sign, logarithm));
  }

  [[nodiscard]] std::array<Index, 3> inertia() const override {
    require(ldlt().hermitian, "a complex symmetric matrix has no inertia, as its eigenvalues are not real");
    require_factors();
    std::array<Index, 3> counts{};
    const Array<i64> on_device(queue_, 3);
    dense::inertia<T>(queue_, ldlt().d(), on_device.data());
    queue_.download(on_device.data(), counts.data(), 3);
    return counts;
  }

 private:
  [[nodiscard]] Ldlt<T> ldlt() const {
    return {!has_imaginary<T> || options_.symmetric == 0, stored(), typed<T>(a_), Pointer<T>(info_.scalars.data),
            pivots()};
  }

  void factor(Arithmetic arithmetic) override {
    ldlt_factor(queue_, ldlt(), status(), arithmetic);
    judge_status(typed<T>(a_));
    if (ok()) judge(as_column(VectorView<T>(ldlt().e, a_.cols)).c_view(), 0);
  }
  void solve_in_place(Op op, const AnyView& x) const override {
    ldlt_solve<T>(queue_, op, ldlt().factors(), typed<T>(x));
  }
  void run_invert(const AnyView& inverse) const override {
    ldlt_invert<T>(queue_, ldlt().factors(), typed<T>(inverse));
  }
};

template <class T>
class BandObject final : public Square {
 public:
  using Square::Square;

  void log_determinant(const gabbro_address& sign, const gabbro_address& logarithm) const override {
    require_factors();
    gbtrf_log_determinant<T>(queue_, band(), pivots(), results_at<T>(sign, logarithm));
  }

 private:
  [[nodiscard]] BandMatrixView<T> band() const { return {typed<T>(a_), options_.lower, options_.upper}; }

  void factor(Arithmetic /*arithmetic*/) override {
    gbtrf(queue_, band(), pivots(), status());
    judge_status(unfolded(band()));
  }
  void solve_in_place(Op op, const AnyView& x) const override { gbtrs<T>(queue_, op, band(), pivots(), typed<T>(x)); }
};

}  // namespace

std::unique_ptr<Factorization> make_square(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                           const gabbro_factor_options& options) {
  return with_type_of(a, [&]<class T>(T) -> std::unique_ptr<Factorization> {
    if (kind == GABBRO_FACTOR_LU) return std::make_unique<LuObject<T>>(queue, kind, a, options);
    if (kind == GABBRO_FACTOR_CHOLESKY) return std::make_unique<CholeskyObject<T>>(queue, kind, a, options);
    if (kind == GABBRO_FACTOR_LDLT) return std::make_unique<LdltObject<T>>(queue, kind, a, options);
    return std::make_unique<BandObject<T>>(queue, kind, a, options);
  });
}

}  // namespace gabbro::impl::dense
