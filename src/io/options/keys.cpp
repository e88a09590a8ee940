#include "io/options/keys.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "runtime/error.hpp"

namespace gabbro::impl::options {
namespace {

// "custom" appears only in reports.
const char* precond_choice(std::int32_t kind) { return kind == GABBRO_PRECOND_CUSTOM ? "" : gabbro_precond_name(kind); }

const char* update_choice(std::int32_t how) {
  constexpr std::array names{"refresh", "keep", "rebuild"};
  return how >= 0 && how < std::ssize(names) ? names.at(how) : nullptr;
}

#define GABBRO_KEY(Struct, member, kind) #member, Kind::kind, offsetof(gabbro_##Struct##_options, member)
const auto solver_keys = std::to_array<Key>({
    {GABBRO_KEY(solver, method, choice), gabbro_method_name},
    {GABBRO_KEY(solver, precond, choice), precond_choice},
    {GABBRO_KEY(solver, tolerance, number)},
    {GABBRO_KEY(solver, absolute_tolerance, number)},
    {GABBRO_KEY(solver, max_iterations, count)},
    {GABBRO_KEY(solver, restart, count)},
    {GABBRO_KEY(solver, rank_threshold, number), nullptr, 1},
    {GABBRO_KEY(solver, mixed_precision, flag)},
    {GABBRO_KEY(solver, forbid_direct, flag)},
    {GABBRO_KEY(solver, shadow_vectors, count)},
});
const auto precond_keys = std::to_array<Key>({
    {GABBRO_KEY(precond, on_update, choice), update_choice},
    {GABBRO_KEY(precond, full_precision, flag)},
    {GABBRO_KEY(precond, block_size, count)},
    {GABBRO_KEY(precond, degree, count)},
    {GABBRO_KEY(precond, fill_level, count), nullptr, 0, false, R"(for no fill, use "ilu0" or "ic0")"},
    {GABBRO_KEY(precond, sweeps, count)},
    {GABBRO_KEY(precond, drop_tolerance, number), nullptr, 0, false, "to drop nothing, use 1e-300"},
    {GABBRO_KEY(precond, fill_factor, number)},
    {GABBRO_KEY(precond, relaxation, number), nullptr, 2},
    {GABBRO_KEY(precond, strength, number), nullptr, 1, true, "to count every link, use 1e-300"},
    {GABBRO_KEY(precond, coarse_size, count)},
});
#undef GABBRO_KEY

std::string spelled(const Key& key, Value value) {
  if (key.kind == Kind::flag) return value.whole != 0 ? "true" : "false";
  if (key.kind == Kind::choice) return text('"', key.name_of(static_cast<std::int32_t>(value.whole)), '"');
  if (key.kind == Kind::count) return text(value.whole);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value.number).ptr};
}

// Each line follows a comma.
std::string members(bool nested, const void* options) {
  std::string lines;
  for (const Key& key : keys(nested)) {
    const Value value = load(key, options);
    if (value.whole == 0 && value.number == 0) continue;
    require(allows(key, value), key.name, " is ", key.kind == Kind::number ? text(value.number) : text(value.whole),
            ", but must be ", expectation(key));
    lines += text(nested ? ",\n    \"" : ",\n  \"", key.name, "\": ", spelled(key, value));
  }
  return lines;
}

}  // namespace

std::span<const Key> keys(bool nested) {
  if (nested) return precond_keys;
  return solver_keys;
}

bool allows(const Key& key, Value value) {
  if (key.kind == Kind::flag) return value.whole == 0 || value.whole == 1;
  if (key.kind == Kind::choice) {
    const char* const name = key.name_of(static_cast<std::int32_t>(value.whole));
    return name != nullptr && *name != '\0';
  }
  if (key.kind == Kind::count) return value.whole >= 0;
  const bool within = key.limit == 0 || value.number < key.limit || (key.may_reach_limit && value.number == key.limit);
  return value.number >= 0 && std::isfinite(value.number) && within;
}

std::string expectation(const Key& key) {
  if (key.kind == Kind::flag) return "true or false";
  if (key.kind == Kind::count) return "a whole number that is not negative, and below 2^63";
  if (key.kind == Kind::number && key.limit == 0) return "a finite number that is not negative";
  if (key.kind == Kind::number) return text("a number from 0 to ", key.may_reach_limit ? "" : "below ", key.limit);
  std::string list = "one of";
  for (std::int32_t choice = 0; key.name_of(choice) != nullptr; ++choice) {
    if (allows(key, {.whole = choice})) list += text(choice == 0 ? " \"" : ", \"", key.name_of(choice), '"');
  }
  return list;
}

Value load(const Key& key, const void* options) {
  const char* member = static_cast<const char*>(options) + key.offset;
  Value value;
  if (key.kind == Kind::number) {
    std::memcpy(&value.number, member, sizeof value.number);
  } else if (key.kind == Kind::count) {
    std::memcpy(&value.whole, member, sizeof value.whole);
  } else {
    std::int32_t narrow = 0;
    std::memcpy(&narrow, member, sizeof narrow);
    value.whole = narrow;
  }
  return value;
}

void store(const Key& key, Value value, void* options) {
  char* member = static_cast<char*>(options) + key.offset;
  if (key.kind == Kind::number) {
    std::memcpy(member, &value.number, sizeof value.number);
  } else if (key.kind == Kind::count) {
    std::memcpy(member, &value.whole, sizeof value.whole);
  } else {
    const auto narrow = static_cast<std::int32_t>(value.whole);
    std::memcpy(member, &narrow, sizeof narrow);
  }
}

std::string format(const gabbro_solver_options& solver, const gabbro_precond_options& precond) {
  const std::string nested = members(true, &precond);
  return text("{\n  \"", format_key, "\": ", newest_format, members(false, &solver),
              nested.empty() ? "" : text(",\n  \"", nested_key, "\": {", nested.substr(1), "\n  }"), "\n}\n");
}

}  // namespace gabbro::impl::options
