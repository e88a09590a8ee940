// One attempt at a call, on one queue. It works on copies, and the results gather on the host before any operand is
// written. So whatever fails, the next library finds the operands as they were.
#pragma once

#include <gabbro/eigen_report.h>
#include <gabbro/memory.h>

#include <vector>

#include "lapack/host.hpp"

namespace gabbro::lapack {

struct Lane;

// What a job throws. gabbro_last_error() has the message.
struct Failed {
  gabbro_status status;
};
struct Declined {};

class Job {
 public:
  Job(Lane& lane, bool has_next);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  // Calls a function of the C API on the queue.
  template <class... Parameters, class... Arguments>
  void operator()(gabbro_status (*function)(gabbro_queue*, Parameters...), const Arguments&... arguments) {
    check(function(queue_, arguments...));
  }

  // Arrays on the device. Only `input` may have gaps.
  Matrix scratch(gabbro_type type, Index rows, Index cols = 1);
  Matrix scratch_like(const Matrix& a) { return scratch(a.type, a.rows, a.cols); }
  Matrix zeros(gabbro_type type, Index rows, Index cols);
  Matrix copy_of(const Matrix& host);
  Matrix input(const Matrix& host);  // Not to be written.

  void upload(const Matrix& host, const Matrix& to);

  // Uninitialised memory on the host.
  Matrix staging(gabbro_type type, Index rows, Index cols = 1);

  // A copy on the host, which is complete after wait().
  Matrix fetch(const Matrix& result);
  void wait();

  // Fetches a result, which commit() will write into the caller's array.
  void deliver(const Matrix& result, const Matrix& host, Part part = Part::all);

  // Nothing that can fail may follow. It is called for a routine that does not.
  void commit();

  // Leaves the call to the next library, whose answer here is the one that programs expect. Returns if there is none.
  void prefer_next() const;

  // Whether a spectral routine succeeded. If not, as on a NaN, it prefers the next library.
  [[nodiscard]] bool converged(const gabbro_eigen_report& report) const;

 private:
  struct Delivery {
    Matrix from, to;
    Part part;
  };

  static void check(gabbro_status status);
  void* take_pinned(Index bytes);

  Lane& lane_;
  gabbro_queue* queue_;
  bool has_next_;
  bool in_flight_ = false;
  Index pinned_used_ = 0;
  Index pinned_wanted_ = 0;
  std::vector<gabbro_buffer*> buffers_;
  std::vector<void*> heap_;
  std::vector<Delivery> deliveries_;
};

// A struct of the C API that can grow, with its defaults.
template <class Struct>
Struct sized() {
  Struct made{};
  made.size = sizeof made;
  return made;
}

}  // namespace gabbro::lapack
