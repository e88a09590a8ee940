#include "sparse/hubs/hubs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/scan.hpp"
#include "runtime/launch.hpp"
#include "sparse/hubs/arguments.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_hubs);
GABBRO_DECLARE_FAMILY(tuned_hubs_plan);

namespace {

// More would leave L1 too few lines for the loads in flight.
constexpr Index hub_shared_bytes = Index{131} * 1024;

// The part of x that L2 is asked to keep. With more, the kept lines evict each other.
constexpr i32 held_bytes = 28'000'000;

// L1 holds much of a shorter x by itself.
constexpr Index least_x_bytes = Index{1} << 20;

// Hubs must spare this share of the gathers, beyond those that fetch them.
constexpr Index least_share_spared = 16;

constexpr KernelId count_uses{&tuned_hubs_plan_family, "count_uses", {}, true};
constexpr KernelId bin_uses{&tuned_hubs_plan_family, "bin_uses", {}, true};
constexpr KernelId mark{&tuned_hubs_plan_family, "mark", {}, true};
constexpr KernelId code_columns{&tuned_hubs_plan_family, "code_columns", {}, true};
constexpr KernelId code_rows{&tuned_hubs_plan_family, "code_rows", {}, true};

void run(Queue& queue, const KernelId& kernel, const HubPlanArguments& arguments) {
  launch_tuned(queue, kernel, {.groups = Index{8} * queue.traits().compute_units, .threads = hub_plan_threads},
               arguments);
}

// Takes whole bins from the top while there is room, and returns how many hubs that makes: 0 if they do not pay.
Index choose_hubs(Queue& queue, HubPlanArguments& a, Index room) {
  const Array<i32> on_device(queue, Index{2} * use_bins);
  queue.zero(on_device.data(), on_device.size());
  a.bins = on_device.data().raw();
  run(queue, count_uses, a);
  run(queue, bin_uses, a);
  std::array<i32, std::size_t{2} * use_bins> bins{};
  queue.download(on_device.data(), bins.data(), on_device.size());
  Index count = 0;
  Index uses = 0;
  for (a.least_bin = use_bins; a.least_bin > 0 && count + bins.at(a.least_bin - 1) <= room; --a.least_bin) {
    count += bins.at(a.least_bin - 1);
    uses += bins.at(use_bins + a.least_bin - 1);
  }
  // Neighbouring hubs are often fetched together.
  const Index fetches = count * queue.traits().compute_units / 2;
  return uses - fetches >= a.nnz / least_share_spared ? count : 0;
}

std::optional<Hubs> plan(Queue& queue, HubPlanArguments a, Index room, Index tile) {
  const Array<i32> uses(queue, a.cols + Index{1});
  queue.zero(uses.data(), uses.size());
  a.uses = uses.data().raw();
  a.least_uses = queue.traits().compute_units;
  const Index count = choose_hubs(queue, a, room);
  if (count == 0) return std::nullopt;

  const Array<i32> ranks(queue, a.rows + Index{1});
  a.ranks = ranks.data().raw();
  run(queue, mark, a);
  counts_to_offsets(queue, uses.data(), a.cols);
  counts_to_offsets(queue, ranks.data(), a.rows);
  const bool has_empty_rows = queue.read(ranks.data() + a.rows) < a.rows;

  const Index tiles = (a.nnz - 1) / tile + 1;
  a.code_count = tiles * tile;
  a.run = ((tiles - 1) / (Index{hub_warps} * queue.traits().compute_units) + 1) * tile;
  a.runs = static_cast<i32>((a.nnz - 1) / a.run + 1);
  Hubs hubs{{queue, count}, {queue, a.code_count}, {queue, has_empty_rows ? a.rows : 0}, {queue, a.runs + 1}, a.run};
  a.hubs = hubs.columns.data().raw();
  a.codes = hubs.codes.data().raw();
  a.row_order = hubs.row_order.data().raw();
  a.first_ranks = hubs.first_ranks.data().raw();
  run(queue, code_columns, a);
  run(queue, code_rows, a);
  return hubs;
}

}  // namespace

template <class T>
std::optional<Hubs> find_hubs(Queue& queue, const Csr<T, i32>& a) {
  constexpr Index tile = Index{hub_tile_steps<T>} * hub_step;
  constexpr Index size = sizeof(T);
  if (!queue.tuned_for(Backend::cuda) || queue.traits().shared_bytes < hub_shared_bytes) return std::nullopt;
  const bool fills_the_card = a.nnz() >= 4 * tile * hub_warps * queue.traits().compute_units;
  const bool fits = a.cols <= is_hub && a.rows <= is_hub &&
                    reinterpret_cast<std::uintptr_t>(a.values.data().raw()) % (2 * sizeof(T)) == 0;
  if (!fills_the_card || !fits || a.cols * size < least_x_bytes) return std::nullopt;
  HubPlanArguments arguments{};
  arguments.offsets = a.offsets.data().raw();
  arguments.columns = a.columns.data().raw();
  arguments.rows = static_cast<i32>(a.rows);
  arguments.cols = static_cast<i32>(a.cols);
  arguments.nnz = static_cast<i32>(a.nnz());
  return plan(queue, arguments, hub_shared_bytes / size - Index{hub_warps} * hub_ring, tile);
}

template <class T>
void multiply_with_hubs(Queue& queue, const Csr<T, i32>& a, const Hubs& hubs, const Product<T>& product) {
  static constexpr KernelId multiply{&tuned_hubs_family, "multiply", variant_of<T>, true};
  static constexpr KernelId finish{&tuned_hubs_family, "finish", variant_of<T>, true};
  const Array<T> carries(queue, hubs.first_ranks.size() - 1);
  const HubArguments<T> arguments{.product = product.raw(),
                                  .codes = hubs.codes.data().raw(),
                                  .values = a.values.data().raw(),
                                  .hubs = hubs.columns.data().raw(),
                                  .row_order = hubs.row_order.data().raw(),
                                  .first_ranks = hubs.first_ranks.data().raw(),
                                  .carries = carries.data().raw(),
                                  .run = hubs.run,
                                  .runs = static_cast<i32>(carries.size()),
                                  .rows = static_cast<i32>(a.rows),
                                  .cols = static_cast<i32>(a.cols),
                                  .nnz = static_cast<i32>(a.nnz()),
                                  .hub_count = static_cast<i32>(hubs.columns.size()),
                                  .held_bytes = held_bytes};
  const Index units = queue.traits().compute_units;
  const Index shared_bytes = (Index{hub_warps} * hub_ring + hubs.columns.size()) * Index{sizeof(T)};
  launch_tuned(queue, multiply, {.groups = units, .shared_bytes = shared_bytes, .threads = hub_threads}, arguments);
  const Index groups = hubs.row_order.size() > 0 ? 4 * units : (carries.size() - 1) / hub_threads + 1;
  launch_tuned(queue, finish, {.groups = groups, .threads = hub_threads}, arguments);
}

#define INSTANTIATE(T)                                                \
  template std::optional<Hubs> find_hubs(Queue&, const Csr<T, i32>&); \
  template void multiply_with_hubs(Queue&, const Csr<T, i32>&, const Hubs&, const Product<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
