// Vectors for testing kernels: strided, with a guard element on each side and in every gap.
#pragma once

#include <cstdlib>
#include <cstring>

#include "support/fixture.hpp"

namespace gabbro::test {

template <class T>
bool same_bits(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison): the bits are the point
}

template <class T>
class Strided {
 public:
  Strided(const Queue& queue, const std::vector<T>& values, Index stride = 1)
      : size_(std::ssize(values)), stride_(stride), storage_(queue, spread(values)) {}

  [[nodiscard]] VectorView<T> view() { return storage_.view().slice(place(0), size_, stride_); }

  // It fails the test if a guard has changed.
  [[nodiscard]] std::vector<T> values() const {
    const std::vector<T> stored = storage_.to_host();
    std::vector<T> elements(size_);
    for (Index i = 0; i < size_; ++i) elements[i] = stored[place(i)];
    EXPECT_EQ(std::memcmp(spread(elements).data(), stored.data(), stored.size() * sizeof(T)), 0) << "a guard changed";
    return elements;
  }

 private:
  [[nodiscard]] Index span() const { return size_ == 0 ? 0 : (size_ - 1) * std::abs(stride_) + 1; }
  [[nodiscard]] Index place(Index i) const { return (stride_ > 0 ? 1 : span()) + i * stride_; }

  // The guards are large enough to spoil any sum that reads one.
  [[nodiscard]] std::vector<T> spread(const std::vector<T>& values) const {
    std::vector<T> stored(span() + 2, number<T>(1e9, -1e9));
    for (Index i = 0; i < size_; ++i) stored[place(i)] = values[i];
    return stored;
  }

  Index size_;
  Index stride_;
  Vector<T> storage_;
};

struct Shape {
  Index size;
  Index x_stride;
  Index y_stride;
};

inline std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  return out << shape.size << " elements, strides " << shape.x_stride << " and " << shape.y_stride;
}

// Sizes around those of a vector register, a group and a batch, and one that takes each group several rounds.
inline std::vector<Shape> shapes() {
  return {{0, 1, 1},   {1, 1, 1},    {1, -2, 3},   {63, 1, 1},    {65, -1, 1},
          {257, 1, 2}, {1024, 1, 1}, {2049, 1, 1}, {2500, 3, -2}, {emulated() ? 40'003 : 150'001, 1, 1}};
}

}  // namespace gabbro::test
