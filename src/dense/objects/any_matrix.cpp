#include "dense/objects/any_matrix.hpp"

#include "blas/level3.hpp"
#include "core/copy.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

AnyMatrix::AnyMatrix(Queue& queue, gabbro_type scalar, Index height, Index width)
    : AnyView{scalar, {}, height, width, 1, leading_for(queue, height)} {
  if (width > 0 && col_stride > INT64_MAX / width) {
    fail(Status::out_of_memory, "no device has room for a dense matrix of ", height, " x ", width);
  }
  elements_ = queue.allocate(col_stride * width, scalar_bytes(scalar));
  data = elements_.address();
}

void AnyMatrix::zero(Queue& queue) const { queue.zero(Pointer<char>(data), col_stride * cols * scalar_bytes(type)); }

AnyView on_device(Queue& queue, const AnyView& a, AnyMatrix& room) {
  if (a.data.device != nullptr || queue.traits().backend == Backend::cpu) return a;
  room = {};
  room = {queue, a.type, a.rows, a.cols};
  copy_elements(queue, a, room);
  return room;
}

void add_product(Queue& queue, double alpha, Op op, const AnyView& a, const AnyView& b, double beta, const AnyView& c) {
  with_type_of(c, [&]<class T>(T) {
    gemm<T>(queue, constant<T>(alpha), Input<T>(typed<T>(a)).with(op), typed<T>(b), constant<T>(beta), typed<T>(c));
  });
}

std::vector<std::complex<double>> download_column(Queue& queue, const AnyView& x) {
  std::vector<std::complex<double>> values;
  with_type_of(x, [&]<class T>(T) {
    std::vector<T> stored(static_cast<std::size_t>(x.rows));
    copy_elements(queue, x, as_column<T>(stored).c_view());
    for (const T value : stored) values.emplace_back(real_part(value), imag_part(value));
  });
  return values;
}

void upload_column(Queue& queue, std::span<const std::complex<double>> values, const AnyView& x) {
  with_type_of(x, [&]<class T>(T) {
    std::vector<T> stored(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      stored[i] = make<T>(static_cast<RealOf<T>>(values[i].real()), static_cast<RealOf<T>>(values[i].imag()));
    }
    copy_elements(queue, as_column<T>(stored).c_view(), x);
  });
}

}  // namespace gabbro::impl::dense
