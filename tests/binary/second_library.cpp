#include "two_libraries.hpp"

float consume(gabbro::Vector<float> x) {
  const gabbro::Queue own("", {.single_precision = true});
  own.wait(x.queue().record());
  gabbro::blas::scal(own, 2, x);
  float product = 0;
  gabbro::blas::dot(own, x, x, product);
  return product;
}
