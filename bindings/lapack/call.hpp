// One call of a Fortran symbol, from its checks to whoever computes it.
//
// A routine checks its arguments, returns at once from an empty problem, and gives the work to Call::run. Unless that
// computes it, a call that is not forced goes to the next library afterwards. So outside `run`, a routine may write
// only what that library will write again.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "lapack/cost.hpp"
#include "lapack/job.hpp"
#include "lapack/routine.hpp"

namespace gabbro::lapack {

class Device;

// What LAPACK asks of the argument at a position from 1.
struct Rule {
  int position;
  bool holds;
};

// A work array, which is never needed but is checked and reported as LAPACK does.
struct Workspace {
  int position;  // Of its size.
  gabbro_type type;
  void* array;
  Index given;
  Index least;
  Index documented = 0;  // The answer to a query, where callers expect more than LAPACK accepts.
};

// Answers a query, in the first element of a work array.
void write_size(gabbro_type type, void* array, Index size);

class Call {
 public:
  Call(Routine& routine, const void* caller, bool has_next);

  [[nodiscard]] gabbro_type type() const { return routine_.type; }
  [[nodiscard]] bool is_complex() const { return lapack::is_complex(type()); }

  // The caller's arrays.
  [[nodiscard]] Matrix matrix(const void* data, Index rows, Index cols, Index leading) const {
    return host_matrix(type(), data, rows, cols, leading);
  }
  [[nodiscard]] Matrix column(const void* data, Index size) const { return host_column(type(), data, size); }
  [[nodiscard]] Matrix reals(const void* data, Index size) const { return host_column(real_of(type()), data, size); }

  // For 'N', 'T' or 'C'.
  [[nodiscard]] gabbro_op op(char flag) const;

  // Reports the first broken rule, or answers a query, or else sets `info` to 0 and is true. BLAS has no `info`.
  [[nodiscard]] bool proceeds(Int* info, std::initializer_list<Rule> rules,
                              std::initializer_list<Workspace> workspaces = {});

  // The body takes a Job. It may run twice, on two devices.
  template <class Body>
  void run(const Cost& cost, const Body& body) {
    dispatch(cost, {&body, [](const void* erased, Job& job) { (*static_cast<const Body*>(erased))(job); }});
  }

  [[nodiscard]] Fate fate() const { return fate_; }
  [[nodiscard]] bool is_answered() const { return answered_; }
  [[nodiscard]] bool is_invalid() const { return invalid_; }

 private:
  struct Task {
    const void* body;
    void (*run)(const void*, Job&);
  };

  void refuse(Int* info, int position);
  void dispatch(const Cost& cost, Task task);
  Fate attempt(Device& device, Task task);

  Routine& routine_;
  const void* caller_;
  bool has_next_;
  bool answered_;
  bool invalid_ = false;
  Fate fate_;
  const char* failure_ = "";
};

// Fortran passes everything by its address. A flag is read in upper case.
struct Argument {
  void* address;

  operator Index() const { return *static_cast<const Int*>(address); }
  operator char() const {
    const char flag = *static_cast<const char*>(address);
    return flag >= 'a' && flag <= 'z' ? static_cast<char>(flag - 'a' + 'A') : flag;
  }
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

void enter(Routine& routine, const void* caller, void (*body)(Call&, void* const*),
           std::initializer_list<void*> arguments);

// Calls a routine with its constants, and then Fortran's arguments.
template <std::size_t count, auto body, auto... constants>
void unpack(Call& call, void* const* arguments) {
  [&]<std::size_t... k>(std::index_sequence<k...>) {
    body(call, constants..., Argument{arguments[k]}...);
  }(std::make_index_sequence<count>());
}

// Whether a flag is one of these letters.
inline bool is_in(char flag, const char* letters) {
  while (*letters != '\0' && *letters != flag) ++letters;
  return *letters != '\0';
}

// Whether a leading dimension has room for the rows.
inline bool fits(Index leading, Index rows) { return leading >= 1 && leading >= rows; }

inline gabbro_triangle triangle_of(char uplo) { return uplo == 'U' ? GABBRO_UPPER : GABBRO_LOWER; }
inline gabbro_side side_of(char side) { return side == 'L' ? GABBRO_LEFT : GABBRO_RIGHT; }
inline gabbro_diagonal diagonal_kind(char diag) { return diag == 'U' ? GABBRO_DIAGONAL_UNIT : GABBRO_DIAGONAL_STORED; }

inline Matrix integers(const Int* data, Index size) { return host_column(GABBRO_INT32, data, size); }
inline gabbro_scalar_view info_view(Int* info) { return host_scalar(GABBRO_INT32, info); }

}  // namespace gabbro::lapack
