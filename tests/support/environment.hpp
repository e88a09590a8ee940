// Changing the environment for the length of a test.
#pragma once

#include <cstdlib>
#include <string>

namespace gabbro::test {

// Empty if the variable is not set.
inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// An empty value unsets the variable.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name), before_(variable(name)) { set(value); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(before_); }

 private:
  void set(const std::string& value) const {
#ifdef _WIN32
    _putenv_s(name_, value.c_str());
#else
    static_cast<void>(value.empty() ? unsetenv(name_) : setenv(name_, value.c_str(), 1));
#endif
  }

  const char* name_;
  std::string before_;
};

}  // namespace gabbro::test
