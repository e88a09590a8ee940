// The leaves of LU and QR for panels that are too tall for the registers.
#pragma once

#include "blas/operand.hpp"
#include "dense/tuned/tall_arguments.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense::tuned {

// Serves the panels of one factorization.
template <class T>
class TallPanels {
 public:
  TallPanels() = default;
  TallPanels(Queue& queue, Index most_rows);

  // False on another back end, and on a card that lacks cooperative launches.
  explicit operator bool() const { return letters_.size() > 0; }

  // The columns that a panel of so many rows should have, where its kernel takes up to `most`.
  [[nodiscard]] Index width(Index rows, Index most) const;

  // As dense/lu/panel.hpp and dense/qr/leaf.hpp define them.
  void lu(MatrixView<T> panel, Index origin, Pointer<i32> pivots, Pointer<i32> info) const;
  void qr(MatrixView<T> panel, const PanelReflectors<T>& out) const;

 private:
  [[nodiscard]] Index most_groups() const;
  [[nodiscard]] Index most_held(Index cols) const;

  template <class Arguments>
  void launch(const KernelId& kernel, MatrixView<T> panel, Arguments arguments) const;

  Queue* queue_ = nullptr;
  Array<Letter<T>> letters_;
  mutable u32 next_stamp_ = 1;
};

}  // namespace gabbro::impl::dense::tuned
