// The keys of an options file: which member each sets, and what it may be.
#pragma once

#include <gabbro/solve.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gabbro::impl::options {

// A file that names no format has the first. New keys and choices need no new format; only a changed meaning would.
inline constexpr int first_format = 1;
inline constexpr int newest_format = 1;
inline constexpr std::string_view format_key = "format";
inline constexpr std::string_view nested_key = "precond_options";

enum class Kind : std::uint8_t { flag, choice, count, number };

struct Key {
  std::string_view name;
  Kind kind;
  std::size_t offset;                              // Of its member.
  const char* (*name_of)(std::int32_t) = nullptr;  // Of a choice: null past the last, and empty if no file may name it.
  double limit = 0;                                // Of a number, if it has one.
  bool may_reach_limit = false;
  const char* for_zero = nullptr;  // What to write instead, where a reader would not take 0 for the default.

  [[nodiscard]] std::size_t end() const { return offset + (kind == Kind::flag || kind == Kind::choice ? 4 : 8); }
};

// A number is in `number`, and any other kind in `whole`.
struct Value {
  std::int64_t whole = 0;
  double number = 0;
};

// Those of gabbro_precond_options if `nested`, and else those of gabbro_solver_options.
std::span<const Key> keys(bool nested);

[[nodiscard]] bool allows(const Key& key, Value value);

// Completes "It must be ...".
std::string expectation(const Key& key);

Value load(const Key& key, const void* options);
void store(const Key& key, Value value, void* options);

// The members that are not zero. One that no file could hold is refused.
std::string format(const gabbro_solver_options& solver, const gabbro_precond_options& precond);

}  // namespace gabbro::impl::options
