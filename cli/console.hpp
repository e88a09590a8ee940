// The terminal and the standard streams.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gabbro::cli {

enum class Stream { input = 0, output = 1, error = 2 };

// The program's arguments in UTF-8, which Windows gives main in a code page. Its console is set to UTF-8 until the end.
std::span<char* const> use_utf8(int argc, char** argv);

bool is_terminal(Stream stream);

// Where a launcher passes standard error on to a terminal of its own, it counts as one from now on. Linux only.
void look_through_launcher();

// Whether writing to the path would mix with what the program prints.
bool is_standard_output(const std::string& path);

// The status line is redrawn in place on standard error, if that is a terminal and the program runs in its foreground.
// A line is cut to status_width() bytes.
std::size_t status_width();
void draw_status(std::string line);

// These three may be called from a signal's handler. After the last, nothing more is drawn.
void erase_status();
void write_unbuffered(Stream stream, std::string_view bytes);
void leave_console();

}  // namespace gabbro::cli
