// OpenBLAS is opened at run time, so the program starts without it.
#pragma once

#include <cstddef>
#include <string>

namespace gabbro::bench::openblas {

// In Fortran's interfaces, the length of each character argument follows the others.
using Size = const int*;
using Text = const char*;
using Length = std::size_t;

// Null if it is not installed.
void* open_library();

class Opened {
 public:
  explicit Opened(void* library) : library_(library) {}

  template <class Function>
  [[nodiscard]] Function* find(const std::string& name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

  [[nodiscard]] std::string label() const {
    return std::string("OpenBLAS (") + find<const char*()>("openblas_get_corename")() + ")";
  }

  void set_threads(int threads) const { find<void(int)>("openblas_set_num_threads")(threads); }

 private:
  [[nodiscard]] void* symbol(const std::string& name) const;

  void* library_;
};

}  // namespace gabbro::bench::openblas
