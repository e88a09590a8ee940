// The terminal: progress, and Ctrl-C.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

namespace gabbro::cli {

// The program's arguments in UTF-8, which Windows gives main in a code page. Its console is set to UTF-8 until the end.
std::span<char* const> use_utf8(int argc, char** argv);

// From now on Ctrl-C, or a request to terminate, prints these words and ends the program.
void exit_on_interrupt(std::string last_words, bool to_standard_output, int exit_code);

// From now on the first such signal only makes interrupted() true.
void defer_interrupt();
bool interrupted();

// For printing the result, which must be whole.
void ignore_interrupts();

// Whether writing to the path would mix with what the program prints.
bool is_standard_output(const std::string& path);

// One line of standard error that is redrawn in place and erased at the end. It shows nothing unless that is a
// terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Whether it is time for show().
  [[nodiscard]] bool due() const { return enabled_ && Clock::now() >= next_; }
  void show(std::string line);
  void show(std::int64_t iteration, double residual);

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{100};

  bool enabled_;
  Clock::time_point next_ = Clock::now() + interval;
  std::size_t width_ = 0;
};

}  // namespace gabbro::cli
