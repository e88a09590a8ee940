// Fortran programs are often built to trap floating-point exceptions, which the library raises on purpose, or to flush
// denormals. So each call runs in the default environment. Fortran itself cannot do this in a procedure of its own,
// since it restores the modes on return.
#include <cfenv>
#include <cstdint>

static_assert(sizeof(std::fenv_t) <= 8 * sizeof(std::int64_t), "calls.f90 has too little room for it");

extern "C" void gabbro_environment_enter(std::fenv_t* saved) {
  std::fegetenv(saved);
  std::fesetenv(FE_DFL_ENV);
}

extern "C" void gabbro_environment_leave(const std::fenv_t* saved) { std::fesetenv(saved); }
