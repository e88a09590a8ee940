// The device memory and random numbers of the batched cases. It outlives each case, since a sweep has thousands.
#pragma once

#include <cstdint>
#include <gabbro/vector.hpp>
#include <map>
#include <optional>
#include <vector>

#include "batched/errors.hpp"
#include "batched/workload.hpp"

namespace gabbro::bench {

// Elements of any type, as 32-bit words.
using Words = VectorView<std::int32_t>;

// Copies the first `period` words over the rest, doubling the length each time.
void repeat(const Queue& queue, Words words, Index period);

// The elements that words on the device hold, in the workload's type, and the reverse.
Numbers download(const Queue& queue, const Workload& work, Words words);
std::vector<std::int32_t> pack(const Workload& work, const Numbers& numbers);

// A seeded sequence of one type, with a prime period. It is uniform in [-1, 1], or in the square inside the unit
// circle.
class RandomPool {
 public:
  RandomPool(const Queue& queue, const Workload& work);

  [[nodiscard]] std::complex<double> operator[](Index i) const { return host_[i % std::ssize(host_)]; }

  // Elements `first` and on, for the host and for the device.
  [[nodiscard]] Numbers read(Index first, Index count) const;
  void fill(Index first, Words words) const;

 private:
  Numbers host_;
  Vector<std::int32_t> device_;
};

class BatchStorage {
 public:
  enum class Slot { a, saved_a, b, saved_b, result, pivots, info, orders, offsets, pointers };

  explicit BatchStorage(Queue queue) : queue_(std::move(queue)) {}

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const RandomPool& pool(const Workload& work);

  // Uninitialised, and valid until the slot is asked for again.
  [[nodiscard]] Words take(Slot slot, Index bytes);

  template <class T>
  [[nodiscard]] VectorView<const T> upload(Slot slot, const std::vector<T>& host) {
    const VectorView<T> device(Pointer<T>(take(slot, std::ssize(host) * Index{sizeof(T)}).data().address()),
                               std::ssize(host));
    copy(queue_, host, device);
    return device;
  }

 private:
  Queue queue_;
  std::map<char, RandomPool> pools_;
  std::map<Slot, std::optional<Vector<std::int32_t>>> buffers_;
};

}  // namespace gabbro::bench
