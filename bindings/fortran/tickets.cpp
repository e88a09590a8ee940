// A Fortran object holds a ticket for its handle, never the pointer. Fortran copies objects behind their backs, in
// array constructors and sourced allocation, and compilers differ in what they finalize. No ticket is issued twice, so
// a stale copy finds nothing, where a pointer would dangle.
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace {

struct Table {
  std::mutex mutex;
  std::unordered_map<std::int64_t, std::shared_ptr<void>> handles;
  std::int64_t latest = 0;
};

// Never destroyed: a main program's objects are not finalized, and no driver may be called at exit.
Table& table() {
  static auto* const only = new Table;
  return *only;
}

std::int64_t issue(const std::shared_ptr<void>& handle) {
  const std::scoped_lock lock(table().mutex);
  table().handles.emplace(++table().latest, handle);
  return table().latest;
}

std::shared_ptr<void> find(std::int64_t ticket) {
  const std::scoped_lock lock(table().mutex);
  const auto found = table().handles.find(ticket);
  return found == table().handles.end() ? nullptr : found->second;
}

}  // namespace

// Takes over one count of the handle. This and the next give 0 if memory has run out.
extern "C" std::int64_t gabbro_ticket_issue(void* handle, void (*release)(void*)) try {
  return issue({handle, release});
} catch (const std::bad_alloc&) {
  return 0;
}

// A second ticket for the same handle; 0 for a stale one.
extern "C" std::int64_t gabbro_ticket_copy(std::int64_t ticket) try {
  const auto handle = find(ticket);
  return handle ? issue(handle) : 0;
} catch (const std::bad_alloc&) {
  return 0;
}

extern "C" void* gabbro_ticket_find(std::int64_t ticket) { return find(ticket).get(); }

extern "C" void gabbro_ticket_drop(std::int64_t ticket) {
  const auto handle = find(ticket);  // Its release may wait for a device, so that comes after the lock's.
  const std::scoped_lock lock(table().mutex);
  table().handles.erase(ticket);
}
