// From a stream of entries to canonical CSR on the host, in parallel and in little more memory than the entries take.
// Entries are filed by bands of rows as they come. Each band is then sorted by one thread, and freed as it goes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "io/host_matrix.hpp"
#include "io/pile.hpp"

namespace gabbro::impl {

template <class V, class I>
class CsrBuilder {
 public:
  static constexpr std::size_t most_bands = 256;

  struct Entry {
    I row;
    I col;  // Complemented, and so negative, in a mirror image.
    V value;
  };

  // A run of entries that one thread gathers.
  class Batch {
   public:
    void clear() {
      entries_.clear();
      counts_ = {};
    }

   private:
    friend CsrBuilder;
    std::vector<Entry> entries_;
    std::array<Index, most_bands> counts_{};
  };

  // The entries of other rows are dropped.
  CsrBuilder(RowRun kept, int threads);

  void add(Batch& batch, Index row, Index col, V value) const {
    if (!kept_.holds(row)) return;
    row -= kept_.first;
    batch.entries_.push_back({static_cast<I>(row), static_cast<I>(col), value});
    ++batch.counts_[band_of(row)];
  }

  // An entry that symmetry implies. It is an error if the file gives that one too.
  void add_mirror(Batch& batch, Index row, Index col, V value) const { add(batch, row, ~col, value); }

  // Duplicates are summed in the order of the calls, of the batches, and of their entries.
  void append(std::span<const Batch> batches);

  // Fills in the arrays and nnz of a matrix that has its name and shape, and narrows it to the kept rows.
  void finish(HostMatrix& a, bool finite_only);

 private:
  [[nodiscard]] std::size_t band_of(Index row) const { return static_cast<std::size_t>(row >> shift_); }

  RowRun kept_;
  int threads_;
  int shift_ = 0;
  std::array<Pile<Entry>, most_bands> bands_;
};

}  // namespace gabbro::impl
