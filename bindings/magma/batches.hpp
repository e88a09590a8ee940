// MAGMA's batches as Gabbro's. One routine serves problems of one size and of many.
#pragma once

#include <gabbro/batch_view.h>

#include "magma/call.hpp"

namespace gabbro::magma {

// A size or a leading dimension: one for all problems, or an array on the device with a bound on it.
struct Extent {
  Extent(Int size) : bound(size) {}
  Extent(const Int* sizes, Int most = 0) : bound(most), each(sizes), varies(true) {}

  Int bound;
  const Int* each = nullptr;
  bool varies = false;
};

// Sizes that were fetched from the device, for the routines that find the bounds and check.
struct Sizes {
  Sizes(const Call& on, const Int* sizes, Int count);

  [[nodiscard]] bool valid() const;
  [[nodiscard]] bool lead(const Sizes& rows) const;
  operator Extent() const;

  const Int* each;
  std::vector<Int> values;
};

// Where each problem's matrix or vector starts.
struct Starts {
  template <class T>
  Starts(T* const* pointers)
      : type(type_of(static_cast<T*>(nullptr))), data(static_cast<const void*>(pointers)), by_pointers(true) {}
  Starts(Array first, Int distance) : type(first.type), data(first.data), stride(distance) {}

  gabbro_type type;
  const void* data;
  Int stride = 0;
  bool by_pointers = false;
};

class Batch {
 public:
  Batch(Call& call, Int count);

  [[nodiscard]] gabbro_batch_view matrices(Starts starts, Extent rows, Extent cols, Extent ld) const;
  [[nodiscard]] gabbro_batch_view vectors(Starts starts, Extent size, Extent step = 1) const;

  // Without pivots these do not pivot. `info` lies on the device, and for a solve may be null.
  void getrf(const gabbro_batch_view& a, Int* const* pivots, Int* info) const;
  void getrs(magma_trans_t trans, const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& b,
             Int* info) const;
  void gesv(const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& b, Int* info) const;
  void getri(const gabbro_batch_view& a, Int* const* pivots, const gabbro_batch_view& inverse, Int* info) const;
  void potrf(magma_uplo_t uplo, const gabbro_batch_view& a, Int* info) const;
  void potrs(magma_uplo_t uplo, const gabbro_batch_view& a, const gabbro_batch_view& b) const;
  void posv(magma_uplo_t uplo, const gabbro_batch_view& a, const gabbro_batch_view& b, Int* info) const;
  void geqrf(const gabbro_batch_view& a, Starts tau, Int* info) const;

  void gemm(magma_trans_t trans_a, magma_trans_t trans_b, Extent m, Extent n, Extent k, Array alpha, Starts a,
            Extent lda, Starts b, Extent ldb, Array beta, Starts c, Extent ldc) const;
  void gemv(magma_trans_t trans, Extent m, Extent n, Array alpha, Starts a, Extent lda, Starts x, Extent incx,
            Array beta, Starts y, Extent incy) const;
  void trsm(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, Extent m, Extent n,
            Array alpha, Starts a, Extent lda, Starts b, Extent ldb) const;

 private:
  [[nodiscard]] gabbro_batch_view pivots_of(const gabbro_batch_view& a, Int* const* pivots) const;
  [[nodiscard]] gabbro_address table(const void* values) const;
  void spoil_failures(const Vector& info, const gabbro_batch_view& result) const;

  Call& on_;
  Int count_;
};

// pointers[k] = first + offset + k stride, in elements.
void set_pointers(Call& on, void* pointers, Array first, Index offset, Index stride, Int count);

}  // namespace gabbro::magma
