// Defines Fortran's symbols. After the name come the number of arguments, the routine, and any constants for it.
#pragma once

#include "lapack/call.hpp"

#define GABBRO_LIST_1(x) x##1
#define GABBRO_LIST_2(x) GABBRO_LIST_1(x), x##2
#define GABBRO_LIST_3(x) GABBRO_LIST_2(x), x##3
#define GABBRO_LIST_4(x) GABBRO_LIST_3(x), x##4
#define GABBRO_LIST_5(x) GABBRO_LIST_4(x), x##5
#define GABBRO_LIST_6(x) GABBRO_LIST_5(x), x##6
#define GABBRO_LIST_7(x) GABBRO_LIST_6(x), x##7
#define GABBRO_LIST_8(x) GABBRO_LIST_7(x), x##8
#define GABBRO_LIST_9(x) GABBRO_LIST_8(x), x##9
#define GABBRO_LIST_10(x) GABBRO_LIST_9(x), x##10
#define GABBRO_LIST_11(x) GABBRO_LIST_10(x), x##11
#define GABBRO_LIST_12(x) GABBRO_LIST_11(x), x##12
#define GABBRO_LIST_13(x) GABBRO_LIST_12(x), x##13
#define GABBRO_LIST_14(x) GABBRO_LIST_13(x), x##14
#define GABBRO_LIST_15(x) GABBRO_LIST_14(x), x##15
#define GABBRO_LIST_16(x) GABBRO_LIST_15(x), x##16
#define GABBRO_LIST_17(x) GABBRO_LIST_16(x), x##17
#define GABBRO_LIST_18(x) GABBRO_LIST_17(x), x##18
#define GABBRO_LIST_19(x) GABBRO_LIST_18(x), x##19
#define GABBRO_LIST_20(x) GABBRO_LIST_19(x), x##20
#define GABBRO_LIST_21(x) GABBRO_LIST_20(x), x##21
#define GABBRO_LIST_22(x) GABBRO_LIST_21(x), x##22
#define GABBRO_LIST_23(x) GABBRO_LIST_22(x), x##23

#define GABBRO_SYMBOL(symbol, type, count, ...)                                                        \
  extern "C" [[gnu::visibility("default")]] void symbol(GABBRO_LIST_##count(void* a)) {                \
    static constinit Routine routine{#symbol, type};                                                   \
    enter(routine, __builtin_return_address(0), unpack<count, __VA_ARGS__>, {GABBRO_LIST_##count(a)}); \
  }

#define GABBRO_REAL(name, ...) \
  GABBRO_SYMBOL(s##name##_, GABBRO_FLOAT, __VA_ARGS__) GABBRO_SYMBOL(d##name##_, GABBRO_DOUBLE, __VA_ARGS__)

#define GABBRO_COMPLEX(name, ...)                              \
  GABBRO_SYMBOL(c##name##_, GABBRO_COMPLEX_FLOAT, __VA_ARGS__) \
  GABBRO_SYMBOL(z##name##_, GABBRO_COMPLEX_DOUBLE, __VA_ARGS__)

#define GABBRO_ALL(name, ...) GABBRO_REAL(name, __VA_ARGS__) GABBRO_COMPLEX(name, __VA_ARGS__)
