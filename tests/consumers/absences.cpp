// Prints the device that a queue gets, and why each GPU back end has none.
#include <gabbro/gabbro.hpp>
#include <iostream>

int main() try {
  std::cout << gabbro::Queue("auto").device().id << '\n'
            << gabbro::absence(gabbro::Backend::cuda) << '\n'
            << gabbro::absence(gabbro::Backend::opencl) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
