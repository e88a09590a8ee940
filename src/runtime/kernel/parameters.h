// A kernel lists its parameters once, with no commas between them:
//
//   KERNEL(axpy, VALUE(i64, n) VALUE(scalar, alpha) IN(scalar, x) OUT(scalar, y)) { ... }
//
// Each prelude walks that list to make what it needs. OpenCL C 1.2 has no variadic macros, so the list is a sequence of
// parenthesised triples, which a pair of macros that name each other consumes.
#ifndef GABBRO_KERNEL_PARAMETERS_H
#define GABBRO_KERNEL_PARAMETERS_H

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VALUE(type, name) (VALUE_, type, name)
#define IN(type, name) (POINTER_, const type, name)
#define OUT(type, name) (POINTER_, type, name)

#define KERNEL_JOIN_(a, b) a##b
#define KERNEL_JOIN(a, b) KERNEL_JOIN_(a, b)
#define KERNEL_NOTHING()
#define KERNEL_COMMA_() ,
// A comma that appears only after KERNEL_JOIN has collected its arguments.
#define KERNEL_COMMA KERNEL_COMMA_ KERNEL_NOTHING()()
#define KERNEL_WALK(walker, list) KERNEL_JOIN(walker##_A list, _END)

// ", type name" for each: the body's parameters.
#define KERNEL_DECLARE_A(kind, type, name) KERNEL_COMMA kind##DECLARE(type, name) KERNEL_DECLARE_B
#define KERNEL_DECLARE_B(kind, type, name) KERNEL_COMMA kind##DECLARE(type, name) KERNEL_DECLARE_A
#define KERNEL_DECLARE_A_END
#define KERNEL_DECLARE_B_END
#define VALUE_DECLARE(type, name) const type name
#define POINTER_DECLARE(type, name) GLOBAL type* const name

// ", argument" for each: the call of the body. A prelude defines POINTER_PASS.
#define KERNEL_PASS_A(kind, type, name) KERNEL_COMMA kind##PASS(type, name) KERNEL_PASS_B
#define KERNEL_PASS_B(kind, type, name) KERNEL_COMMA kind##PASS(type, name) KERNEL_PASS_A
#define KERNEL_PASS_A_END
#define KERNEL_PASS_B_END
#define VALUE_PASS(type, name) name

// What the launch hands over for each. A prelude defines VALUE_RECEIVE and POINTER_RECEIVE.
#define KERNEL_RECEIVE_A(kind, type, name) kind##RECEIVE(type, name) KERNEL_RECEIVE_B
#define KERNEL_RECEIVE_B(kind, type, name) kind##RECEIVE(type, name) KERNEL_RECEIVE_A
#define KERNEL_RECEIVE_A_END
#define KERNEL_RECEIVE_B_END
// NOLINTEND(bugprone-macro-parentheses)

#endif
