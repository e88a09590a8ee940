#include "two_libraries.hpp"

#include <cstdio>

int main() try {
  const float product = consume(produce());
  std::printf("The product is %g, and should be 36.\n", product);
  return product == 36 ? 0 : 1;
} catch (const gabbro::Error& error) {
  std::puts(error.what());
  return error.status() == gabbro::Status::no_device ? 77 : 1;
}
