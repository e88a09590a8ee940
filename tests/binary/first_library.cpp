#include "two_libraries.hpp"

gabbro::Vector<float> produce() { return {gabbro::Queue("", {.single_precision = true}), {1, 2, 2}}; }
