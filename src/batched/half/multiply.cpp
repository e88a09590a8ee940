// Picks what multiplies 16-bit matrices: cuBLAS, the tensor cores, the product in single precision, or small blocks.
#include "batched/half/multiply.hpp"

#include <array>
#include <cstdlib>
#include <limits>
#include <optional>

#include "batched/half/tensor.hpp"
#include "batched/teams.hpp"
#include "blas/half/half.hpp"
#include "blas/region.hpp"
#include "blas/vendor/cublas.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(half_multiply);
GABBRO_DECLARE_FAMILY(half_tensor);

namespace half {
namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(half_multiply, float, i32);
#include "batched/half/multiply.cl"
};

// Bounds, where the problems' sizes vary.
struct Sizes {
  explicit Sizes(const Product& p)
      : rows(std::min(p.a.rows(), p.c.rows())),
        cols(std::min(p.b.cols(), p.c.cols())),
        terms(std::min(p.a.cols(), p.b.rows())) {}

  [[nodiscard]] Index work(Index count) const { return batched::work_of(count, rows, cols, terms); }

  Index rows;
  Index cols;
  Index terms;
};

gabbro_type factors_type(const Product& p) { return p.a.c_view().type; }
i32 wide_flag(const Product& p) { return p.c.c_view().type == GABBRO_FLOAT ? 1 : 0; }

// Whether the host knows all of the problems, which then have no fault.
bool is_regular(const Product& p) {
  for (const gabbro_batch_view* view : {&p.a.c_view(), &p.b.c_view(), &p.c.c_view()}) {
    for (const auto& table : {view->offsets, view->pointers, view->each_rows, view->each_cols, view->each_leading}) {
      if (table.handle != nullptr) return false;
    }
  }
  return !p.problems.active;
}

Product transposed(const Product& p) {
  return {p.problems, p.alpha, p.b.transposed(), p.a.transposed(), p.beta, p.c.transposed()};
}

// The same product, with C by columns if it is by either.
Product by_columns(const Product& p) {
  const bool own_leading = p.c.c_view().each_leading.handle != nullptr;
  const bool flip = own_leading ? p.c.col_stride() == 1 : std::abs(p.c.col_stride()) < std::abs(p.c.row_stride());
  return flip ? transposed(p) : p;
}

template <class T>
std::optional<vendor::Stored> stored(const BatchView<T>& a) {
  // Only the address and the strides count, so any element type will do.
  return vendor::as_stored<float>(MatrixView<const float>(Pointer<const float>(a.c_view().data), a.rows(), a.cols(),
                                                          a.row_stride(), a.col_stride()));
}

// Volta's tensor cores are reached only this way.
bool multiply_by_cublas(Queue& queue, const Product& p) {
  const DeviceTraits& device = queue.traits();
  const Sizes sizes(p);
  const bool large =
      std::min({sizes.rows, sizes.cols, sizes.terms}) >= 256 && sizes.work(p.problems.count) >= 1LL << 32;
  const bool known = !p.alpha.on_device && !p.beta.on_device && p.alpha.value != 0;
  if (device.backend != Backend::cuda || device.architecture < (factors_type(p) == GABBRO_HALF ? 70 : 80) ||
      !queue.may_use_blas() || !large || !known || p.problems.count > vendor::largest_size) {
    return false;
  }
  const auto a = stored(p.a);
  const auto b = stored(p.b);
  const auto c = stored(p.c);
  if (!a || !b || !c || c->op != Op::none) return false;
  return vendor::multiply_halves(
      queue, {.first = {0, sizes.rows, sizes.cols, sizes.terms, &p.alpha.value, *a, *b, &p.beta.value, *c, {}},
              .factors = factors_type(p),
              .result = p.c.c_view().type,
              .count = p.problems.count,
              .strides = {p.a.stride(), p.b.stride(), p.c.stride()}});
}

template <class T>
RawBatch<T> raw(const BatchView<T>& batch) {
  const gabbro_batch_view& view = batch.c_view();
  return {batch.data().raw(),
          shape_of(view),
          table_of(view).raw(),
          Pointer<const i32>(view.each_rows).raw(),
          Pointer<const i32>(view.each_cols).raw(),
          Pointer<const i32>(view.each_leading).raw()};
}

bool multiply_on_tensor_cores(Queue& queue, const Product& p, bool regular) {
  static constexpr std::array<KernelId, 4> kernels{{{&half_tensor_family, "half_small", {}, true},
                                                    {&half_tensor_family, "half_large", {}, true},
                                                    {&half_tensor_family, "bfloat_small", {}, true},
                                                    {&half_tensor_family, "bfloat_large", {}, true}}};
  const DeviceTraits& device = queue.traits();
  const Sizes sizes(p);
  const Index count = p.problems.count;
  if (!queue.tuned_for(Backend::cuda) || std::min(sizes.rows, sizes.cols) == 0) return false;
  if (device.architecture < (factors_type(p) == GABBRO_HALF ? 75 : 80) ||
      std::max({sizes.rows, sizes.cols, sizes.terms}) >= 1 << 30) {
    return give_way(queue, "16-bit gemm", "it needs compute capability 7.5, or 8.0 for bfloat16, and sizes below 2^30");
  }
  const auto down = [&](int squares) { return divide_up(sizes.rows, Index{squares} * square_side); };
  const auto across = [&](int squares) { return divide_up(sizes.cols, Index{squares} * square_side); };
  const auto groups = [&](int squares) { return batched::work_of(count, down(squares), across(squares), 1); };

  // Tiny problems would leave a tile almost empty, and a few long sums the chip.
  if (count > 1 && std::max(sizes.rows, sizes.cols) <= 16) return false;
  if (regular && sizes.terms >= 8192 && 8 * groups(1) <= device.compute_units) return false;
  if (groups(1) > std::numeric_limits<i32>::max()) return false;

  const bool large = std::min(sizes.rows, sizes.cols) > square_side && groups(2) >= device.compute_units &&
                     Index{tensor_stages} * stage_bytes(2) <= device.shared_bytes;
  const int squares = large ? 2 : 1;
  const Grid grid{.groups = groups(squares),
                  .shared_bytes = Index{tensor_stages} * stage_bytes(squares),
                  .threads = tensor_threads};
  if (grid.shared_bytes > device.shared_bytes) return false;
  launch_tuned(queue, kernels[2 * bfloat_flag(factors_type(p)) + squares - 1], grid,
               TensorArguments{.a = raw(p.a),
                               .b = raw(p.b),
                               .c = raw(p.c),
                               .tiles_down = static_cast<i32>(down(squares)),
                               .tiles_across = static_cast<i32>(across(squares)),
                               .wide = wide_flag(p),
                               .alpha = p.alpha.value,
                               .beta = p.beta.value,
                               .alpha_on_device = p.alpha.on_device.raw(),
                               .beta_on_device = p.beta.on_device.raw(),
                               .active = p.problems.active.raw(),
                               .info = p.problems.info.raw()});
  return true;
}

gabbro_matrix_view matrix_of(const gabbro_batch_view& batch, Index problem) {
  const Pointer<char> first = Pointer<char>(batch.data) + problem * batch.stride * bytes_of_real(batch.type);
  return {batch.type, first.address(), batch.rows, batch.cols, batch.row_stride, batch.col_stride};
}

// Whether each problem is worth several launches of its own.
bool suits_panels(const Queue& queue, const Product& p) {
  const bool long_sums = Sizes(p).terms >= 8192 && p.problems.count <= 16;
  return p.problems.count == 1 || long_sums || Sizes(p).work(1) >= (queue.traits().is_processor ? 1 << 21 : 1 << 27);
}

void multiply_in_blocks(Queue& queue, const Product& p) {
  if (queue.tuned_for(Backend::cpu)) return multiply_on_cpu(queue, p);
  const Sizes sizes(p);
  const Index count = p.problems.count;
  const Index blocks = divide_up(sizes.rows, Kernels::height) * divide_up(sizes.cols, Kernels::width);
  const Index most_slots = queue.traits().backend == Backend::cpu ? 256 / count : 1024;
  const Index slots = std::max<Index>(1, std::min(blocks, most_slots));
  launch_over(queue, count * slots,
              Kernels::multiply_halves{.count = count,
                                       .slots = slots,
                                       .bfloat = bfloat_flag(factors_type(p)),
                                       .wide = wide_flag(p),
                                       .alpha_value = p.alpha.value,
                                       .alpha_on_device = p.alpha.on_device,
                                       PASS_BATCH(a, p.a),
                                       PASS_BATCH(b, p.b),
                                       .beta_value = p.beta.value,
                                       .beta_on_device = p.beta.on_device,
                                       PASS_BATCH(c, p.c),
                                       .active = p.problems.active,
                                       .info = p.problems.info},
              sizes.work(1) / slots + 1);
}

}  // namespace

void multiply(Queue& queue, const Product& product) {
  if (product.problems.count == 0) return;
  const Product p = by_columns(product);
  const bool regular = is_regular(p);
  if (!regular || !multiply_by_cublas(queue, p)) {
    if (multiply_on_tensor_cores(queue, transposed(p), regular)) return;
    if (!regular || !suits_panels(queue, p)) return multiply_in_blocks(queue, p);
    for (Index k = 0; k < p.problems.count; ++k) {
      multiply_panels(queue, p.alpha, matrix_of(p.a.c_view(), k), matrix_of(p.b.c_view(), k), p.beta,
                      matrix_of(p.c.c_view(), k));
    }
  }
  if (p.problems.info) queue.zero(p.problems.info, p.problems.count);
}

}  // namespace half
}  // namespace gabbro::impl
