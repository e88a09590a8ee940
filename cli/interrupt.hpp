// Ctrl-C, and other requests to stop.
#pragma once

#include <string>

#include "console.hpp"

namespace gabbro::cli {

// From now on such a request removes any file that is half written, prints these words and ends the program.
void exit_on_interrupt(std::string last_words, Stream stream, int exit_code);

// From now on the first request only makes interrupted() true.
void defer_interrupt();
bool interrupted();

// For printing the result, which no last words may join. It does not return if they have begun.
void withdraw_last_words();

}  // namespace gabbro::cli
