#include "sparse/across/matrix.hpp"

#include "core/copy.hpp"
#include "runtime/launch.hpp"
#include "sparse/assemble.hpp"
#include "sparse/inspect.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(coupling);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(coupling, T, i32);
#include "sparse/across/coupling.cl"
};

template <class T>
Coupling<T> coupling_of(Queue& queue, const Share<T>& a) {
  std::vector<Index> ghosts = ghosts_of(a);
  std::vector<i32> rows;
  HostSparse<T> host;
  for (const auto& [whole_row, col, value] : a.coupling) {
    const auto row = static_cast<i32>(whole_row - a.rows->first());
    if (rows.empty() || rows.back() != row) {
      rows.push_back(row);
      host.offsets.push_back(static_cast<i32>(host.columns.size()));
    }
    host.columns.push_back(place_in(ghosts, col));
    host.values.push_back(value);
  }
  host.offsets.push_back(static_cast<i32>(host.columns.size()));
  host.rows = std::ssize(rows);
  host.cols = std::ssize(ghosts);
  return {to_device(queue, rows), to_device(queue, host), std::move(ghosts)};
}

}  // namespace

template <class T>
DistributedMatrix<T>::DistributedMatrix(Queue& queue, SharedPartition rows, SharedPartition cols, NarrowCsr<T> own,
                                        Coupling<T> coupling, Storage wish)
    : Operator<T>(queue, own.rows, own.cols),
      AcrossRanks(std::move(rows)),
      own_(queue, std::move(own), wish),
      coupled_rows_(std::move(coupling.rows)),
      coupling_(std::move(coupling.csr)),
      halo_(queue, std::move(cols), std::move(coupling.ghosts)),
      wish_(wish),
      nnz_(static_cast<Index>(partition()->ranks().sum(static_cast<double>(local_nnz())))) {}

template <class T>
DistributedMatrix<T>::DistributedMatrix(Queue& queue, Share<T> share, Storage wish)
    : DistributedMatrix(queue, share.rows, share.cols, std::move(share.own), coupling_of(queue, share), wish) {}

template <class T>
Share<T> DistributedMatrix<T>::share(Queue& queue) const {
  Share<T> a{partition(), halo_.partition(), borrowed(std::get<NarrowCsr<T>>(own_.csr_for(queue))), {}};
  const std::vector<i32> rows = to_host(queue, coupled_rows_);
  const HostSparse<T> host = to_host(queue, coupling_);
  a.coupling.resize(host.values.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (i32 k = host.offsets[i]; k < host.offsets[i + 1]; ++k)
      a.coupling[k] = {partition()->first() + rows[i], halo_.ghosts()[host.columns[k]], host.values[k]};
  }
  return a;
}

// The block comes last, so that a queue which waits for its values has the coupling's too.
template <class T>
void DistributedMatrix<T>::update(Queue& queue, VectorView<const T> values) {
  static_cast<void>(own_.csr_for(queue));
  if (coupling_.nnz() == 0) return own_.update(queue, values);
  const Packed<T> packed(queue, values);
  gather_values<T>(queue, {packed.data(), values.size()}, coupling_);
  own_.update(queue, {packed.data(), values.size()});
}

template <class T>
const DistributedMatrix<T>& DistributedMatrix<T>::adjoint(Queue& queue) const {
  if (adjoint_.second && adjoint_.first == version()) return *adjoint_.second;
  adjoint_.second = nullptr;
  auto made = std::make_unique<DistributedMatrix>(queue, adjoint_of(queue, share(queue)), wish_);
  queue.finish();
  adjoint_ = {version(), std::move(made)};
  return *adjoint_.second;
}

template <class T>
Index DistributedMatrix<T>::run(Queue& queue, const Product<T>& product) const {
  using Kernel = typename Kernels<T>::add_coupling;
  const Array<T> ghosts(queue, coupling_.cols);
  Index partials = 0;
  halo_.fetch(queue, product.x, ghosts.data(), [&] {
    if (product.dots.w) {
      partials = own_.apply_and_dot(queue, product.x, product.y, product.dots, product.stop);
    } else {
      own_.multiply(queue, Op::none, product);
    }
  });
  if (coupling_.rows == 0) return partials;
  const Index groups = groups_for<Kernel>(queue, coupling_.rows, coupling_.nnz() / coupling_.rows + 1);
  launch(queue, {.groups = product.dots.w ? std::min(groups, partials) : groups},
         Kernel{.n = coupling_.rows,
                .rows = coupled_rows_.data(),
                .offsets = coupling_.offsets.data(),
                .columns = coupling_.columns.data(),
                .values = coupling_.values.data(),
                .conjugated = product.conjugate ? 1 : 0,
                .alpha_value = product.alpha.value,
                .alpha_on_device = product.alpha.on_device,
                .ghosts = ghosts.data(),
                .y = product.y,
                .w = product.dots.w,
                .w_dot_y = product.dots.w_dot_y,
                .stop = product.stop});
  return partials;
}

template <class T>
void DistributedMatrix<T>::multiply(Queue& queue, Op op, Product<T> product) const {
  product.conjugate = op == Op::transpose;
  (op == Op::none ? *this : adjoint(queue)).run(queue, product);
}

template <class T>
void DistributedMatrix<T>::apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
  run(queue, {.x = x, .y = y, .stop = stop});
}

template <class T>
void DistributedMatrix<T>::apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
  adjoint(queue).apply(queue, x, y, stop);
}

template <class T>
void DistributedMatrix<T>::find_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r,
                                         bool cautious) const {
  const Array<T> ghosts(queue, coupling_.cols);
  halo_.fetch(queue, x, ghosts.data(),
              [&] { cautious ? own_.residual(queue, x, b, r) : own_.nearest_residual(queue, x, b, r); });
  if (coupling_.rows == 0) return;
  launch_over(queue, coupling_.rows,
              typename Kernels<T>::redo_residual{.n = coupling_.rows,
                                                 .rows = coupled_rows_.data(),
                                                 .offsets = coupling_.offsets.data(),
                                                 .columns = coupling_.columns.data(),
                                                 .values = coupling_.values.data(),
                                                 .own_offsets = block().offsets.data(),
                                                 .own_columns = block().columns.data(),
                                                 .own_values = block().values.data(),
                                                 .x = x,
                                                 .ghosts = ghosts.data(),
                                                 .b = b,
                                                 .cautious = cautious ? 1 : 0,
                                                 .r = r},
              local_nnz() / this->rows() + 1);
}

template <class T>
void DistributedMatrix<T>::residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  find_residual(queue, x, b, r, true);
}

template <class T>
void DistributedMatrix<T>::nearest_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  find_residual(queue, x, b, r, false);
}

template <class T>
void DistributedMatrix<T>::adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  adjoint(queue).residual(queue, x, b, r);
}

template <class T>
bool DistributedMatrix<T>::all_finite(Queue& queue) const {
  return partition()->ranks().all(own_.all_finite(queue) && impl::all_finite(queue, AnyCsr<T>(borrowed(coupling_))));
}

template <class T>
bool DistributedMatrix<T>::hermitian(Queue& queue) const {
  if (!hermitian_ || hermitian_->first != version())
    hermitian_.emplace(version(), is_hermitian_across(queue, share(queue)));
  return hermitian_->second;
}

#define INSTANTIATE(T) template class DistributedMatrix<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
