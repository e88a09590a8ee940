// Moves blocks of a host matrix to and from a device, on a stream of its own and with no memory on the device.
#pragma once

#include <array>
#include <cstdlib>
#include <memory>

#include "core/scalar.hpp"
#include "runtime/pitched.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Of a scalar type, or of GABBRO_INT32.
Index bytes_of_element(gabbro_type type);

inline gabbro_matrix_view block_of(gabbro_matrix_view a, Index row, Index col, Index rows, Index cols) {
  a.data.offset += (row * a.row_stride + col * a.col_stride) * bytes_of_element(a.type);
  return {a.type, a.data, rows, cols, a.row_stride, a.col_stride};
}

inline bool lies_by_rows(const gabbro_matrix_view& a) {
  return a.cols > 1 && std::abs(a.col_stride) < std::abs(a.row_stride);
}

// A queue on the CPU, for the host's share of a device's work.
std::unique_ptr<Queue> make_host_queue(Index threads);
Index host_threads();

// One thread uses it at a time. A host view has any strides. A device's has a stride of 1, best along the same side.
class Mover {
 public:
  enum class Way : unsigned char { up, down };

  Mover(std::shared_ptr<Device> device, Way way);
  Mover(const Mover&) = delete;
  Mover& operator=(const Mover&) = delete;
  ~Mover();

  // Both sides are in use until finish().
  void move(gabbro_matrix_view host, gabbro_matrix_view device);

  // Only the (i, j) with i >= j, of a matrix that is not wide. The host's other elements are neither read nor written.
  void move_lower(const gabbro_matrix_view& host, const gabbro_matrix_view& device);

  void finish();

  // After a failure: ends what is under way.
  void abandon() noexcept;

  // Adds what has moved since the last time.
  void count_in(gabbro_queue_counters& counters);

 private:
  enum class Shape : unsigned char { whole, lower };

  // Pinned memory, and the copy that is using it.
  struct Stage {
    PinnedBlock block;
    Index bytes = 0;
    std::unique_ptr<Marker> busy;
    gabbro_matrix_view host{};
    gabbro_matrix_view packed{};
    Shape shape = Shape::whole;
  };

  void cross(const gabbro_matrix_view& host, const gabbro_matrix_view& device);
  void cross_staged(const gabbro_matrix_view& host, const gabbro_matrix_view& device, Shape shape);
  void complete(Stage& stage);
  void copy_on_host(const gabbro_matrix_view& host, const gabbro_matrix_view& other, Shape shape);

  std::shared_ptr<Device> device_;
  Way way_;
  std::unique_ptr<Stream> stream_;
  PitchedCopies* pitched_;  // Null on the CPU.
  std::unique_ptr<Queue> host_;
  std::array<Stage, 2> stages_;
  std::size_t turn_ = 0;
  Index copies_ = 0;
  Index bytes_ = 0;
};

}  // namespace gabbro::impl
