// The C++ API after windows.h and all its macros, min and max among them. It exits with 0 only if every result is
// right.
#ifdef _WIN32
#include <windows.h>
// libstdc++ asks windows.h to leave these out, and does not survive them itself.
#ifndef max
#include <bits/stdc++.h>
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#endif
#endif

#include <gabbro/gabbro.hpp>

int main() {
  try {
    const gabbro::Queue queue("cpu");
    const gabbro::Matrix<double> dense(queue, 2, 3);
    const auto a = gabbro::read_sparse<double>(queue, "poisson7:8");
    const gabbro::Vector<double> b(queue, a.rows(), 1.0);
    return dense.cols() == 3 && gabbro::solve(a, b).converged() ? 0 : 1;
  } catch (const std::exception&) {
    return 2;
  }
}
