// PoCL removes a program from its cache before it writes it there. Of several processes that build the same program at
// once, as the ranks of a job do, one may then fail or abort. So one builds first, and the others only read its result.
#pragma once

#include <string>

namespace gabbro::impl::opencl {

// To be held while PoCL builds the program that the key names. Does nothing where files cannot be locked.
class BuildTurn {
 public:
  explicit BuildTurn(const std::string& key);
  ~BuildTurn();
  BuildTurn(const BuildTurn&) = delete;
  BuildTurn& operator=(const BuildTurn&) = delete;

 private:
  [[maybe_unused]] int file_ = -1;
};

}  // namespace gabbro::impl::opencl
