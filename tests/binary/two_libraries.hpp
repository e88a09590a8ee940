// What two shared libraries, each a user of Gabbro, offer the program.
#pragma once

#include <gabbro/gabbro.hpp>

#ifndef _WIN32
#define EXPORTED __attribute__((visibility("default")))
#elif defined(IN_A_LIBRARY)
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

// Of the first library: (1, 2, 2), on a queue that it makes.
EXPORTED gabbro::Vector<float> produce();

// Of the second: |2 x|^2, computed on a queue of its own. It ends the life of x.
EXPORTED float consume(gabbro::Vector<float> x);
