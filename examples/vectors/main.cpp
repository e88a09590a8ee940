// Vector arithmetic on the best device: takes from one vector its part along another.
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iostream>
#include <vector>

int main() try {
  const gabbro::Queue queue;
  std::cout << "Device: " << queue.device().id << " (" << queue.device().name << ")\n";

  const gabbro::Vector<double> u(queue, {0.6, 0.0, 0.8});
  gabbro::Vector<double> v(queue, {5.0, 12.0, 0.0});

  const double along = gabbro::dot(u, v).value();  // Taking the number waits for the device.
  gabbro::blas::axpy(queue, -along, u, v);         // v = v - along u

  const std::vector<double> rest = v.to_host();
  const double length = gabbro::norm2(v).value();
  std::cout << "What is left of v: (" << rest[0] << ", " << rest[1] << ", " << rest[2] << "), of length " << length
            << '\n';

  const bool pythagoras_holds = std::abs(std::hypot(along, length) - 13) < 1e-12;
  return pythagoras_holds ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
