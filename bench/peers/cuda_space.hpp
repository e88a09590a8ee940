// The Space of textbook.hpp on cuSPARSE and cuBLAS. Every dot product is a trip to the host.
#pragma once

#include <complex>

#include "peers/cuda_product.hpp"
#include "task.hpp"

namespace gabbro::bench::cuda {

template <class T>
struct Blas {
  using Value = double;
  static constexpr cublasOperation_t adjoint = CUBLAS_OP_T;
  static inline const auto dot = cublasDdot;
  static inline const auto axpy = cublasDaxpy;
  static inline const auto scal = cublasDscal;
  static inline const auto gemv = cublasDgemv;
  static inline const auto dgmm = cublasDdgmm;
  static Value pack(double value) { return value; }
  static double unpack(Value value) { return value; }
};

template <>
struct Blas<std::complex<double>> {
  using Value = cuDoubleComplex;
  static constexpr cublasOperation_t adjoint = CUBLAS_OP_C;
  static inline const auto dot = cublasZdotc;
  static inline const auto axpy = cublasZaxpy;
  static inline const auto scal = cublasZscal;
  static inline const auto gemv = cublasZgemv;
  static inline const auto dgmm = cublasZdgmm;
  static Value pack(std::complex<double> value) { return {value.real(), value.imag()}; }
  static std::complex<double> unpack(Value value) { return {value.x, value.y}; }
};

template <class T>
class Space {
 public:
  using Scalar = T;

  Space(const Context& context, const Product<T>& product, Index size, Index count)
      : context_(context),
        product_(product),
        size_(static_cast<int>(size)),
        stride_((size_ + alignment - 1) / alignment * alignment),
        vectors_(context.allocate<T>(stride_ * count)),
        coefficients_(context.allocate<T>(restart + 1)) {}

  [[nodiscard]] Index size() const { return size_; }
  T* operator[](Index slot) const { return vectors_.get() + (slot * stride_); }

  void multiply(const T* x, T* y) const { product_(x, y); }
  void copy(const T* x, T* y) const { context_.copy_async(x, y, size_, cudaMemcpyDeviceToDevice); }
  void zero(T* x) const { context_.fill_bytes(x, size_, 0); }

  T dot(const T* x, const T* y) const {
    Value result{};
    check(Blas<T>::dot(context_.blas(), size_, cast(x), 1, cast(y), 1, &result), "cuBLAS dot");
    return Blas<T>::unpack(result);
  }

  void axpy(T alpha, const T* x, T* y) const {
    const Value factor = Blas<T>::pack(alpha);
    check(Blas<T>::axpy(context_.blas(), size_, &factor, cast(x), 1, cast(y), 1), "cuBLAS axpy");
  }

  void scale(T alpha, T* x) const {
    const Value factor = Blas<T>::pack(alpha);
    check(Blas<T>::scal(context_.blas(), size_, &factor, cast(x), 1), "cuBLAS scal");
  }

  void multiply_elements(const T* d, const T* x, T* y) const {
    check(Blas<T>::dgmm(context_.blas(), CUBLAS_SIDE_LEFT, size_, 1, cast(x), stride_, cast(d), 1, cast(y), stride_),
          "cuBLAS dgmm");
  }

  void project_out(const T* basis, Index k, T* w, T* h) const {
    gemv(Blas<T>::adjoint, k, 1, basis, w, 0, coefficients_.get());
    gemv(CUBLAS_OP_N, k, -1, basis, coefficients_.get(), 1, w);
    context_.copy_async(coefficients_.get(), h, k, cudaMemcpyDeviceToHost);
    context_.finish();
  }

  void add_combination(const T* basis, Index k, const T* y, T* x) const {
    context_.upload<T>({y, static_cast<std::size_t>(k)}, coefficients_.get());
    gemv(CUBLAS_OP_N, k, 1, basis, coefficients_.get(), 1, x);
  }

 private:
  using Value = typename Blas<T>::Value;

  // In elements. Each vector is aligned as if it had an allocation of its own.
  static constexpr int alignment = 32;

  static const Value* cast(const T* x) { return reinterpret_cast<const Value*>(x); }
  static Value* cast(T* x) { return reinterpret_cast<Value*>(x); }

  void gemv(cublasOperation_t op, Index k, T alpha, const T* basis, const T* x, T beta, T* y) const {
    const Value packed_alpha = Blas<T>::pack(alpha);
    const Value packed_beta = Blas<T>::pack(beta);
    check(Blas<T>::gemv(context_.blas(), op, size_, static_cast<int>(k), &packed_alpha, cast(basis), stride_, cast(x),
                        1, &packed_beta, cast(y), 1),
          "cuBLAS gemv");
  }

  const Context& context_;
  const Product<T>& product_;
  int size_;
  int stride_;
  Owned<T*> vectors_;
  Owned<T*> coefficients_;
};

}  // namespace gabbro::bench::cuda
