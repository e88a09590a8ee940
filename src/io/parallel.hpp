// Coarse tasks on the host's threads, for work that belongs to no queue.
#pragma once

#include <algorithm>
#include <functional>
#include <gabbro/types.hpp>

namespace gabbro::impl {

// The count that an option asks for, or for 0 the CPU back end's default.
int host_threads(int requested);

// Runs task(0) to task(count - 1), started in that order. If any throw, the exception of the lowest is rethrown.
void run_tasks(int threads, Index count, const std::function<void(Index)>& task);

// Within `body`, the calls of run_tasks share their threads, since starting them would take as long as a short task.
void keeping_threads(const std::function<void()>& body);

// Calls body(first, last) on pieces of [0, size).
template <class Body>
void for_ranges(int threads, Index size, Index piece, Body body) {
  run_tasks(threads, (size + piece - 1) / piece, [&](Index i) { body(i * piece, std::min(size, (i + 1) * piece)); });
}

}  // namespace gabbro::impl
