// The operating system's services that the back ends share.
#pragma once

#include <string>
#include <vector>

namespace gabbro::impl {

// An environment variable's value; empty if it is not set.
std::string environment(const char* name);

// Why this program can open no library at all, and what to do about it; empty if it can.
std::string loading_objection();

// A library opened at run time. It is never closed, because a driver's threads may run until the process ends.
class SharedLibrary {
 public:
  // Opens the file that `override_variable` names if that is set, and else the first of `names` that opens. The
  // variable may be null.
  SharedLibrary(const char* override_variable, const std::vector<std::string>& names);

  explicit operator bool() const { return handle_ != nullptr; }

  // What was tried and what the system said, if nothing opened.
  [[nodiscard]] const std::string& failure() const { return failure_; }

  // The names that were to be tried, and where the system looks for them.
  [[nodiscard]] const std::string& search() const { return search_; }

  // The file that opened, with its folder if the system finds this symbol in it; empty if none opened.
  [[nodiscard]] std::string file(const char* known_symbol) const;

  // Null if the library lacks it.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
  std::string failure_;
  std::string search_;
  std::string name_;
};

}  // namespace gabbro::impl
