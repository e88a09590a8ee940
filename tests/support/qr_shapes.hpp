// The sizes on which QR factorizations and least squares are tested.
#pragma once

#include <vector>

#include "support/batches.hpp"

namespace gabbro::test {

struct QrShape {
  Index rows;
  Index cols;
  Index count;
};

inline std::ostream& operator<<(std::ostream& out, QrShape shape) {
  return out << shape.count << " of " << shape.rows << " x " << shape.cols;
}

// They lie on both sides of the sizes at which kernels change.
inline std::vector<QrShape> qr_shapes() {
  std::vector<QrShape> shapes{{1, 1, 3},   {1, 5, 2},   {5, 1, 2},    {2, 2, 5},     {4, 4, 67},  {8, 8, 9},
                              {16, 16, 3}, {32, 32, 2}, {33, 33, 1},  {48, 48, 1},   {64, 64, 1}, {65, 65, 1},
                              {40, 7, 3},  {7, 40, 3},  {520, 20, 1}, {1030, 20, 1}, {20, 150, 1}};
  shapes.push_back({128, 128, 1});
  shapes.push_back({130, 130, 1});
  if (!on_real_gpu()) return shapes;
  for (Index n = 1; n <= 70; ++n) shapes.insert(shapes.end(), {{n, n, 9}, {2 * n + 1, n, 3}, {n, n + 9, 3}});
  shapes.insert(shapes.end(), {{96, 96, 5}, {129, 127, 3}, {160, 160, 2}, {256, 64, 3}, {257, 257, 1}, {512, 32, 3}});
  shapes.insert(shapes.end(), {{1024, 16, 3}, {1100, 130, 1}, {70, 1100, 1}, {3, 3, 70000}, {16, 8, 3001}});
  return shapes;
}

// Tall, wide and empty ones, for one batch.
inline std::vector<QrShape> mixed_qr_shapes() {
  std::vector<QrShape> shapes{{5, 3, 1}, {0, 0, 1}, {3, 7, 1}, {1, 1, 1}, {0, 4, 1}, {9, 9, 1}, {4, 0, 1}, {18, 2, 1}};
  if (!on_real_gpu()) return shapes;
  for (Index k = 0; k < 60; ++k) shapes.push_back({k * 37 % 71, k * 53 % 67, 1});
  return shapes;
}

}  // namespace gabbro::test
