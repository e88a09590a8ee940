// cuSPARSE's product, in one format and by one algorithm.
#pragma once

#include <gabbro/sparse.hpp>
#include <limits>

#include "peers/cuda_context.hpp"
#include "peers/cuda_kernels.hpp"
#include "reference.hpp"

namespace gabbro::bench::cuda {

template <class T>
class Product {
 public:
  // x and y are any vectors that fit. Products may use others.
  Product(const Context& context, const SparseMatrix<T>& a, const HostMatrix<T>& host, cusparseSpMVAlg_t algorithm,
          T* x, T* y)
      : context_(context), algorithm_(algorithm), x_(describe_vector(x, host.cols)), y_(describe_vector(y, host.rows)) {
    const bool sliced = algorithm == CUSPARSE_SPMV_SELL_ALG1;
    a_ = sliced ? describe_sliced(a, host) : describe_csr(a);
    std::size_t bytes = 0;
    check(call(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
    workspace_ = context.allocate<char>(static_cast<Index>(bytes));
    if (sliced) return;
    // Preprocessing is optional, and not every release has it for every algorithm.
    const cusparseStatus_t status = call(cusparseSpMV_preprocess, workspace_.get());
    if (status != CUSPARSE_STATUS_NOT_SUPPORTED) check(status, "cusparseSpMV_preprocess");
  }

  // y = A x
  void operator()(const T* x, T* y) const {
    check(cusparseDnVecSetValues(x_.get(), const_cast<T*>(x)), "cusparseDnVecSetValues");
    check(cusparseDnVecSetValues(y_.get(), y), "cusparseDnVecSetValues");
    check(call(cusparseSpMV, workspace_.get()), "cusparseSpMV");
  }

 private:
  static constexpr cudaDataType type = is_complex<T> ? CUDA_C_64F : CUDA_R_64F;
  alignas(16) static constexpr T one{1};
  alignas(16) static constexpr T zero{0};

  // The three routines differ only in their last argument.
  template <class Routine, class Last>
  cusparseStatus_t call(Routine routine, Last last) const {
    return routine(context_.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.get(), x_.get(), &zero, y_.get(), type,
                   algorithm_, last);
  }

  static Owned<cusparseDnVecDescr_t> describe_vector(T* data, Index size) {
    return own<cusparseDnVecDescr_t>(
        "cusparseCreateDnVec", [&](auto* made) { return cusparseCreateDnVec(made, size, data, type); },
        cusparseDestroyDnVec);
  }

  static Owned<cusparseConstSpMatDescr_t> describe_csr(const SparseMatrix<T>& a) {
    const auto create = [&](cusparseConstSpMatDescr_t* made) {
      return cusparseCreateConstCsr(made, a.rows(), a.cols(), a.nnz(),
                                    a.template row_offsets<std::int32_t>().data().raw(),
                                    a.template col_indices<std::int32_t>().data().raw(), a.values().data().raw(),
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    };
    return own<cusparseConstSpMatDescr_t>("cusparseCreateConstCsr", create, cusparseDestroySpMat);
  }

  static std::vector<std::int32_t> slice_offsets(const HostMatrix<T>& a) {
    const Index most_slots = std::min<Index>(3 * a.nnz, std::numeric_limits<std::int32_t>::max());
    std::vector<std::int32_t> offsets{0};
    for (Index first = 0; first < a.rows; first += slice_rows) {
      Index width = 0;
      for (Index row = first; row < std::min(first + slice_rows, a.rows); ++row) {
        width = std::max<Index>(width, a.offsets[row + 1] - a.offsets[row]);
      }
      const Index slots = offsets.back() + (width * slice_rows);
      if (slots > most_slots) throw std::runtime_error("skipped: the slices would need too much padding");
      offsets.push_back(static_cast<std::int32_t>(slots));
    }
    return offsets;
  }

  Owned<cusparseConstSpMatDescr_t> describe_sliced(const SparseMatrix<T>& a, const HostMatrix<T>& host) {
    const std::vector<std::int32_t> offsets = slice_offsets(host);
    const Index slots = offsets.back();
    slice_offsets_ = context_.allocate<std::int32_t>(std::ssize(offsets));
    sliced_columns_ = context_.allocate<std::int32_t>(slots);
    sliced_values_ = context_.allocate<T>(slots);
    context_.upload<std::int32_t>(offsets, slice_offsets_.get());
    context_.fill_bytes(sliced_columns_.get(), slots, 0xff);  // Padding has column -1 and value 0.
    check(copy_to_slices(context_.stream(), {.rows = host.rows,
                                             .parts = is_complex<T> ? 2 : 1,
                                             .offsets = a.template row_offsets<std::int32_t>().data().raw(),
                                             .columns = a.template col_indices<std::int32_t>().data().raw(),
                                             .values = reinterpret_cast<const double*>(a.values().data().raw()),
                                             .slice_offsets = slice_offsets_.get(),
                                             .sliced_columns = sliced_columns_.get(),
                                             .sliced_values = reinterpret_cast<double*>(sliced_values_.get())}),
          "copy_to_slices");
    context_.finish();
    const auto create = [&](cusparseConstSpMatDescr_t* made) {
      return cusparseCreateConstSlicedEll(made, host.rows, host.cols, host.nnz, slots, slice_rows, slice_offsets_.get(),
                                          sliced_columns_.get(), sliced_values_.get(), CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    };
    return own<cusparseConstSpMatDescr_t>("cusparseCreateConstSlicedEll", create, cusparseDestroySpMat);
  }

  const Context& context_;
  cusparseSpMVAlg_t algorithm_;
  Owned<std::int32_t*> slice_offsets_;
  Owned<std::int32_t*> sliced_columns_;
  Owned<T*> sliced_values_;
  Owned<char*> workspace_;
  Owned<cusparseConstSpMatDescr_t> a_;
  Owned<cusparseDnVecDescr_t> x_;
  Owned<cusparseDnVecDescr_t> y_;
};

}  // namespace gabbro::bench::cuda
