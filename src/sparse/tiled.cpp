#include "sparse/tiled.hpp"

#include "runtime/launch.hpp"
#include "sparse/product_cpu.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tiled);
GABBRO_DECLARE_FAMILY(tuned_tiled);

namespace {

template <class T, class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(tiled, T, I);
#include "sparse/tiled.cl"
};

template <class T>
Index portable_shared_bytes(Index tile_items) {
  return (tile_items + tile_items / TERMS_PER_BUNDLE) * Index{sizeof(T)};
}

template <class T, class I>
TiledArguments<T, I> tuned_arguments(const Csr<T, I>& a, const Tiles& tiles, const Product<T>& product,
                                     Pointer<T> carries) {
  return {.product = product.raw(),
          .tile_rows = tiles.rows.data().raw(),
          .offsets = a.offsets.data().raw(),
          .columns = a.columns.data().raw(),
          .values = a.values.data().raw(),
          .carries = carries.raw(),
          .rows = a.rows,
          .nnz = a.nnz(),
          .tiles = tiles.count(),
          .tile_items = static_cast<i32>(tiles.items)};
}

template <class T, class I>
void multiply_on_cuda(Queue& queue, const TiledArguments<T, I>& arguments) {
  static constexpr KernelId kernel{&tuned_tiled_family, sizeof(I) == 8 ? "tiled_wide" : "tiled", variant_of<T>, true};
  constexpr Index shared_bytes = Index{sizeof(T)} * tiled_threads * tiled_items_per_thread<T>;
  launch_tuned(queue, kernel, {.groups = arguments.tiles, .shared_bytes = shared_bytes, .threads = tiled_threads},
               arguments);
}

template <class T, class I>
void multiply_portably(Queue& queue, const Csr<T, I>& a, const Tiles& tiles, const Product<T>& product,
                       Pointer<T> carries) {
  using Kernel = typename Kernels<T, I>::multiply;
  const Index most_groups =
      queue.traits().is_processor ? groups_for<Kernel>(queue, tiles.count() * tiles.items) : Index{1} << 20;
  launch(queue, {.groups = std::min(tiles.count(), most_groups), .shared_bytes = portable_shared_bytes<T>(tiles.items)},
         Kernel{.rows = a.rows,
                .nnz = a.nnz(),
                .tiles = tiles.count(),
                .tile_items = static_cast<i32>(tiles.items),
                .tile_rows = tiles.rows.data(),
                .offsets = a.offsets.data(),
                .columns = a.columns.data(),
                .values = a.values.data(),
                .conjugated = product.conjugate ? 1 : 0,
                .alpha_value = product.alpha.value,
                .alpha_on_device = product.alpha.on_device,
                .x = product.x,
                .beta_value = product.beta.value,
                .beta_on_device = product.beta.on_device,
                .y = product.y,
                .carries = carries,
                .stop = product.stop});
}

}  // namespace

template <class T, class I>
Tiles find_tiles(Queue& queue, const Csr<T, I>& a) {
  Index items = Index{tiled_threads} * tiled_items_per_thread<T> - tiled_alignment;
  while (items > TERMS_PER_BUNDLE && portable_shared_bytes<T>(items) > queue.traits().shared_bytes) items /= 2;
  const Index count = (a.rows + a.nnz() + items - 1) / items;
  Tiles tiles{items, {queue, count + 1}};
  launch_over(queue, count + 1,
              typename Kernels<T, I>::find_tiles{.rows = a.rows,
                                                 .tiles = count,
                                                 .tile_items = static_cast<i32>(items),
                                                 .offsets = a.offsets.data(),
                                                 .tile_rows = tiles.rows.data()});
  return tiles;
}

template <class T, class I>
void multiply_tiled(Queue& queue, const Csr<T, I>& a, const Tiles& tiles, const Product<T>& product) {
  const Array<T> carries(queue, tiles.count());
  if (queue.tuned_for(Backend::cuda)) {
    multiply_on_cuda(queue, tuned_arguments(a, tiles, product, carries.data()));
  } else if (queue.tuned_for(Backend::cpu)) {
    multiply_tiled_on_cpu(queue, tuned_arguments(a, tiles, product, carries.data()));
  } else {
    multiply_portably(queue, a, tiles, product, carries.data());
  }
  if (tiles.count() <= 1) return;
  launch_over(queue, tiles.count() - 1,
              typename Kernels<T, I>::add_carries{.rows = a.rows,
                                                  .tiles = tiles.count(),
                                                  .tile_items = static_cast<i32>(tiles.items),
                                                  .tile_rows = tiles.rows.data(),
                                                  .offsets = a.offsets.data(),
                                                  .alpha_value = product.alpha.value,
                                                  .alpha_on_device = product.alpha.on_device,
                                                  .carries = carries.data(),
                                                  .y = product.y,
                                                  .stop = product.stop});
}

#define INSTANTIATE_FOR(T, I)                          \
  template Tiles find_tiles(Queue&, const Csr<T, I>&); \
  template void multiply_tiled(Queue&, const Csr<T, I>&, const Tiles&, const Product<T>&);
#define INSTANTIATE(T) INSTANTIATE_FOR(T, i32) INSTANTIATE_FOR(T, i64)
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
