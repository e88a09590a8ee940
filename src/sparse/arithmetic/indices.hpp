// Indices on their way between a caller's arrays, of either width and on the host or the device, and the library's.
#pragma once

#include <vector>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// A checked view of any type where kernels can reach it: the view itself, or else room on the device.
class Reachable {
 public:
  Reachable(Queue& queue, const gabbro_matrix_view& given, Index element_bytes);

  [[nodiscard]] const gabbro_matrix_view& view() const { return view_; }
  template <class T>
  [[nodiscard]] Pointer<T> data() const {
    return Pointer<T>(view_.data);
  }
  // Null unless the elements have this type.
  template <class T>
  [[nodiscard]] Pointer<T> data_if() const {
    return view_.type == type_tag<T> ? data<T>() : Pointer<T>();
  }

  // Each waits, if there is anything to copy.
  void fetch() const;
  void write_back() const;

 private:
  Queue& queue_;
  gabbro_matrix_view given_;
  gabbro_matrix_view view_;
  Allocation room_;
};

Reachable reachable_indices(Queue& queue, const gabbro_vector_view& indices);

// Makes index * factor + shift, or index / divisor + shift. The -1 of padding stays as it is.
struct IndexMap {
  Index factor = 1;
  Index divisor = 1;
  Index shift = 0;
};

// The results fit `to`. It waits if a side is on the host.
void map_indices(Queue& queue, const gabbro_vector_view& from, const IndexMap& map, const gabbro_vector_view& to);

template <class I>
Array<I> mapped(Queue& queue, const gabbro_vector_view& from, const IndexMap& map = {}) {
  Array<I> to(queue, from.size);
  map_indices(queue, from, map, to.view().c_view());
  return to;
}

std::vector<Index> indices_on_host(Queue& queue, const gabbro_vector_view& indices);

struct IndexRule {
  const char* name;
  const char* counted;  // "rows", say.
  Index count = 0;      // An index picks one of this many things. Offsets divide them up.
  Index base = 0;
  bool has_base = true;   // Whether the caller can choose it.
  bool padded = false;    // -1 is allowed too.
  Index offset_step = 0;  // Not 0 for offsets, which differ by its multiples.
};

// Refuses the first index that breaks the rule, and else writes them all, counting from 0. It waits.
void load_indices(Queue& queue, const gabbro_vector_view& from, const IndexRule& rule, const gabbro_vector_view& to);

template <class I>
Array<I> loaded(Queue& queue, const gabbro_vector_view& from, const IndexRule& rule) {
  Array<I> to(queue, from.size);
  load_indices(queue, from, rule, to.view().c_view());
  return to;
}

// Returns only if all keep the rule.
void refuse_bad_index(const std::vector<Index>& indices, const IndexRule& rule);

[[noreturn]] void refuse_changing_indices(const char* name);

}  // namespace gabbro::impl
