#include "dense/schur/lapack.hpp"

#include "blas/vendor/system_blas.hpp"

namespace gabbro::impl::dense::schur {
namespace {

using Size = const i64*;
using Flag = const char*;
using Length = std::size_t;

// The real routines give the values' parts in two arrays.
template <class... Values>
using Hseqr = void(Flag, Flag, Size, Size, Size, void*, Size, Values..., void*, Size, void*, Size, i64*, Length,
                   Length);

void* entry_of(const vendor::SystemBlas& lapack, gabbro_type type) {
  const std::size_t index = with_scalar_type(type, "a", []<class T>(T) { return vendor::type_index<T>; });
  return lapack.found().routines->lapack(index, "hseqr");
}

}  // namespace

bool has_hseqr(Queue& host, gabbro_type type) {
  const vendor::SystemBlas* lapack = vendor::system_blas_of(host);
  return lapack != nullptr && entry_of(*lapack, type) != nullptr;
}

std::optional<std::vector<Wide>> hseqr(Queue& host, const AnyView& h, Index first, Index end, const AnyView& z) {
  const vendor::SystemBlas& lapack = *vendor::system_blas_of(host);
  void* const entry = entry_of(lapack, h.type);
  const Index n = h.rows;
  const i64 low = first + 1;
  const i64 z_leading = std::max<Index>(z.col_stride, 1);
  const Flag job = is_empty(z) ? "E" : "S";
  const Flag vectors = is_empty(z) ? "N" : "V";
  void* const h_data = Pointer<char>(h.data).raw();
  void* const z_data = is_empty(z) ? h_data : Pointer<char>(z.data).raw();
  const AnyMatrix parts(host, h.type, n, 2);
  void* const re = Pointer<char>(parts.data).raw();
  void* const im = Pointer<char>(columns_of(parts, 1, 1).data).raw();
  parts.zero(host);

  const auto call = [&](const AnyView& work, i64 size) {
    void* const room = Pointer<char>(work.data).raw();
    i64 info = 0;
    lapack.run([&](const vendor::Fortran& /*routines*/) {
      if (has_two_parts(h.type)) {
        reinterpret_cast<Hseqr<void*>*>(entry)(job, vectors, &n, &low, &end, h_data, &h.col_stride, re, z_data,
                                               &z_leading, room, &size, &info, 1, 1);
      } else {
        reinterpret_cast<Hseqr<void*, void*>*>(entry)(job, vectors, &n, &low, &end, h_data, &h.col_stride, re, im,
                                                      z_data, &z_leading, room, &size, &info, 1, 1);
      }
    });
    return info == 0;
  };
  const AnyMatrix wish(host, h.type, 1, 1);
  if (!call(wish, -1)) return std::nullopt;
  const AnyMatrix work(host, h.type, std::max(static_cast<Index>(download_column(host, wish)[0].real()), 11 * n), 1);
  if (!call(work, work.rows)) return std::nullopt;

  const auto first_parts = download_column(host, columns_of(parts, 0, 1));
  const auto second_parts = download_column(host, columns_of(parts, 1, 1));
  std::vector<Wide> values(n);
  for (Index k = 0; k < n; ++k) {
    values[k] = {first_parts[k].real(), first_parts[k].imag() + second_parts[k].real()};
    if (!is_finite(values[k])) return std::nullopt;
  }
  return values;
}

}  // namespace gabbro::impl::dense::schur
