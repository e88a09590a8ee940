// Room on a device for some problems of a batch on the host. There each matrix has a place of its bounds' size.
#pragma once

#include "batched/multi/split.hpp"
#include "core/transfer/mover.hpp"

namespace gabbro::impl::batched {

// Where a problem's matrix lies on the host, or why it has no place.
struct Located {
  gabbro_matrix_view matrix;
  i32 fault;
};

Located locate(const gabbro_batch_view& view, Index problem);

class Chunk {
 public:
  Chunk(Queue& queue, const HostBatch& batch, Index capacity);

  // In this order, for problems from `first` on.
  void upload(Mover& mover, Index first, Index count);
  void run(Queue& queue, const BatchRoutine& routine) const;
  void download(Mover& mover);

 private:
  struct Operand {
    Allocation elements;
    Array<i32> rows;
    Array<i32> cols;
    bool direct;               // Each matrix is one run of memory, so the batch crosses as it lies.
    std::vector<char> packed;  // Otherwise.
  };

  void move_elements(Mover& mover, std::size_t k);
  void move_integers(Mover& mover, const i32* host, const Array<i32>& device) const;
  void repack(std::size_t k, Mover::Way way);
  [[nodiscard]] gabbro_matrix_view used_part(std::size_t k, Index problem) const;

  const HostBatch& batch_;
  std::vector<Operand> operands_;
  Array<i32> info_;
  Array<i32> active_;
  std::vector<i32> host_info_;
  std::vector<i32> host_active_;
  Index first_ = 0;
  Index count_ = 0;
  bool all_active_ = true;
};

}  // namespace gabbro::impl::batched
