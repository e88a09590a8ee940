#include "magma/kept.hpp"

#include <map>
#include <utility>

namespace gabbro::magma {
namespace {

struct Register {
  std::mutex mutex;
  std::map<std::int64_t, std::shared_ptr<Kept>> entries;
  std::int64_t latest = 0x6761'6262'0000'0000;  // Far from what an unset member is likely to hold.
};

Register& all() {
  static auto& made = *new Register;
  return made;
}

}  // namespace

std::int64_t keep(std::shared_ptr<Kept> kept) {
  const std::scoped_lock lock(all().mutex);
  all().entries.emplace(++all().latest, std::move(kept));
  return all().latest;
}

std::shared_ptr<Kept> find_kept(std::int64_t number) {
  const std::scoped_lock lock(all().mutex);
  const auto found = all().entries.find(number);
  return found == all().entries.end() ? nullptr : found->second;
}

void forget(std::int64_t& number) {
  const std::scoped_lock lock(all().mutex);
  all().entries.erase(std::exchange(number, 0));
}

}  // namespace gabbro::magma
