#include "sparse/arithmetic/indices.hpp"

#include <algorithm>
#include <string>

#include "core/copy.hpp"
#include "core/flags.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(index_maps);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(index_maps, float, i32);
#include "sparse/arithmetic/indices.cl"
};

void map_reachable(Queue& queue, const Reachable& from, const IndexMap& map, const gabbro_vector_view& destination) {
  const Reachable to = reachable_indices(queue, destination);
  launch_over(queue, destination.size,
              Kernels::map_each{.n = destination.size,
                                .narrow = from.data_if<i32>(),
                                .wide = from.data_if<i64>(),
                                .stride = from.view().row_stride,
                                .factor = map.factor,
                                .divisor = map.divisor,
                                .shift = map.shift,
                                .narrow_to = to.data_if<i32>(),
                                .wide_to = to.data_if<i64>(),
                                .to_stride = to.view().row_stride});
  to.write_back();
}

std::string base_hint(Index base) { return text(". If the arrays count from ", base, ", set index_base to ", base); }

void refuse_bad_offset(const std::vector<Index>& offsets, const IndexRule& rule) {
  const Index end = rule.count + rule.base;
  for (Index k = 0; k < std::ssize(offsets); ++k) {
    const Index offset = offsets[k];
    const auto refuse = [&](const std::string& why) {
      fail(Status::invalid_argument, rule.name, "[", k, "] is ", offset, ", but the offsets must ", why);
    };
    if (k == 0 && offset != rule.base) {
      refuse(text("start at ", rule.base, offset == 1 - rule.base ? base_hint(offset) : ""));
    }
    if (k > 0 && offset < offsets[k - 1]) refuse(text("not decrease, and the one before it is ", offsets[k - 1]));
    if (offset > end || (k + 1 == std::ssize(offsets) && offset != end)) {
      refuse(text("end at ", end, ", as there are ", rule.count, " ", rule.counted));
    }
    if ((offset - rule.base) % rule.offset_step != 0) refuse(text("differ by multiples of ", rule.offset_step));
  }
}

}  // namespace

void refuse_bad_index(const std::vector<Index>& indices, const IndexRule& rule) {
  const auto first_outside = [&](Index base) {
    return std::ranges::find_if_not(indices, [&](Index index) {
      return (index >= base && index - base < rule.count) || (rule.padded && index == -1);
    });
  };
  const auto fault = first_outside(rule.base);
  if (fault == indices.end()) return;
  const std::string found = text(rule.name, "[", fault - indices.begin(), "] is ", *fault);
  require(rule.count > 0, found, ", but the matrix has no ", rule.counted);
  const bool other_base_fits = rule.has_base && first_outside(1 - rule.base) == indices.end();
  fail(Status::invalid_argument, found, ", but the ", rule.counted, " are numbered from ", rule.base, " to ",
       rule.count - 1 + rule.base, rule.padded ? ", and padding is -1" : "",
       other_base_fits ? base_hint(1 - rule.base) : "");
}

Reachable::Reachable(Queue& queue, const gabbro_matrix_view& given, Index element_bytes)
    : queue_(queue), given_(given), view_(given) {
  if (given.data.device != nullptr || queue.traits().backend == Backend::cpu) return;
  room_ = queue.allocate(given.rows * given.cols, element_bytes);
  view_ = {given.type, room_.address(), given.rows, given.cols, 1, given.rows};
}

void Reachable::fetch() const {
  if (room_.address().handle != nullptr) copy_elements(queue_, given_, view_);
}

void Reachable::write_back() const {
  if (room_.address().handle != nullptr) copy_elements(queue_, view_, given_);
}

Reachable reachable_indices(Queue& queue, const gabbro_vector_view& indices) {
  return {
      queue, {indices.type, indices.data, indices.size, 1, indices.stride, 0}, indices.type == GABBRO_INT64 ? 8 : 4};
}

void map_indices(Queue& queue, const gabbro_vector_view& from, const IndexMap& map, const gabbro_vector_view& to) {
  if (from.size == 0) return;
  const Reachable source = reachable_indices(queue, from);
  source.fetch();
  map_reachable(queue, source, map, to);
}

std::vector<Index> indices_on_host(Queue& queue, const gabbro_vector_view& indices) {
  std::vector<Index> host(static_cast<std::size_t>(indices.size));
  map_indices(queue, indices, {}, VectorView<Index>(host).c_view());
  return host;
}

void load_indices(Queue& queue, const gabbro_vector_view& from, const IndexRule& rule, const gabbro_vector_view& to) {
  if (from.size == 0) return;
  const Reachable source = reachable_indices(queue, from);
  source.fetch();
  const bool offsets = rule.offset_step > 0;
  const Flags<1> found(queue);
  launch_over(queue, from.size,
              Kernels::find_fault{.n = from.size,
                                  .narrow = source.data_if<i32>(),
                                  .wide = source.data_if<i64>(),
                                  .stride = source.view().row_stride,
                                  .low = rule.base,
                                  .high = rule.base + rule.count - (offsets ? 0 : 1),
                                  .padded = rule.padded ? 1 : 0,
                                  .step = rule.offset_step,
                                  .found = found[0]});
  if (!found.read().front()) return map_reachable(queue, source, {.shift = -rule.base}, to);
  (offsets ? refuse_bad_offset : refuse_bad_index)(indices_on_host(queue, from), rule);
  refuse_changing_indices(rule.name);
}

void refuse_changing_indices(const char* name) {
  fail(Status::invalid_argument, name, " changed while it was being read; finish writing it before the call");
}

}  // namespace gabbro::impl
