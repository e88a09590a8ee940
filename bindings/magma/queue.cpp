#include "magma/queue.hpp"

#include <gabbro/batched_failures.h>

#include <algorithm>
#include <map>
#include <utility>

namespace gabbro::magma {
namespace {

constexpr std::int64_t most_watched = 4096;
constexpr std::size_t most_kept_entries = std::size_t{1} << 22;
constexpr std::int64_t most_idle_bytes = std::int64_t{256} << 20;

// Streams are used again and never destroyed, because a sparse matrix's plan may outlive its queue.
struct Idle {
  std::mutex mutex;
  std::multimap<int, std::unique_ptr<magma_queue>> queues;
  std::multimap<int, Stream> streams;
};

Idle& idle() {
  static auto& all = *new Idle;
  return all;
}

template <class T>
T take(std::multimap<int, T>& from, int device) {
  const std::scoped_lock lock(idle().mutex);
  auto node = from.extract(device);
  return node ? std::move(node.mapped()) : nullptr;
}

Stream blocking_stream(int device) {
  Stream stream = take(idle().streams, device);
  if (stream == nullptr) check_driver(OnDevice(device)->create_stream(&stream, 0));
  return stream;
}

template <class Handle>
Handle* given_handle(const char* routine, magma_queue_t queue, Handle* magma_queue::* member) {
  if (queue != nullptr && queue->*member != nullptr) return queue->*member;
  report(routine, "Gabbro makes no such handle. Make one, and give it to magma_queue_create_from_cuda");
  return nullptr;
}

void create_event(const char* routine, magma_event_t* event, unsigned flags) {
  guarded(routine, [&] {
    // The CPU's work is over when a call returns, so its events need only differ from NULL.
    static char done;
    not_null(event) = nullptr;
    if (driver() == nullptr)
      *event = reinterpret_cast<magma_event_t>(&done);
    else
      check_driver(OnDevice()->create_event(event, flags));
  });
}

}  // namespace

std::unique_ptr<magma_queue> borrow_queue() {
  const int device = current_device();
  auto queue = take(idle().queues, device);
  return queue ? std::move(queue) : std::make_unique<magma_queue>(device, nullptr);
}

void return_queue(std::unique_ptr<magma_queue> queue) noexcept {
  guarded("gabbro::magma", [&] {
    gabbro_pool_usage usage{};
    usage.size = sizeof usage;
    check(gabbro_pool_describe(queue->handle.get(), &usage));
    if (usage.held_bytes > most_idle_bytes) check(gabbro_pool_trim(queue->handle.get()));
    const std::scoped_lock lock(idle().mutex);
    idle().queues.emplace(queue->device, std::move(queue));
  });
}

void release_idle_queues() {
  const std::scoped_lock lock(idle().mutex);
  idle().queues.clear();
}

}  // namespace gabbro::magma

using namespace gabbro::magma;

magma_queue::magma_queue(int on_device, Stream on_stream) : device(on_device), stream(on_stream) {
  gabbro_queue* made = nullptr;
  check(driver() == nullptr ? gabbro_queue_create("cpu", nullptr, &made)
                            : gabbro_queue_adopt_cuda(stream, device, &made));
  handle.reset(made);
}

bool magma_queue::capturing() const {
  int status = 0;
  if (driver() != nullptr) OnDevice(device)->capture_info(stream, &status, nullptr, nullptr, nullptr, nullptr);
  return status != 0;
}

void magma_queue::finish() {
  check(gabbro_queue_finish(handle.get()));
  kept_.clear();
  kept_entries_ = 0;
  if (watched_.empty()) return;
  const auto routines = std::exchange(watched_, {});
  std::vector<std::int64_t> found(2 * routines.size());
  check(gabbro_copy_vector(handle.get(), {GABBRO_INT64, gabbro_buffer_address(verdicts_.get()), std::ssize(found), 1},
                           {GABBRO_INT64, {nullptr, found.data(), 0}, std::ssize(found), 1}));
  for (std::size_t k = 0; k < routines.size(); ++k) {
    if (found[2 * k] == 0) continue;
    report(routines[k], std::to_string(found[2 * k]) + " problems were not computed, the first at position " +
                            std::to_string(found[2 * k + 1]) + ". Check their pointers, sizes and leading dimensions");
  }
}

void magma_queue::watch(const char* routine, gabbro_vector_view info) {
  if (info.size == 0 || capturing()) return;
  if (!verdicts_) {
    gabbro_buffer* made = nullptr;
    check(gabbro_buffer_create(handle.get(), GABBRO_INT64, 2 * most_watched, &made));
    verdicts_.reset(made);
  }
  gabbro_address count = gabbro_buffer_address(verdicts_.get());
  count.offset += 2 * std::ssize(watched_) * std::int64_t{sizeof(std::int64_t)};
  gabbro_address first = count;
  first.offset += sizeof(std::int64_t);
  check(gabbro_batched_failures(handle.get(), info, {GABBRO_INT64, count}, {GABBRO_INT64, first}));
  watched_.push_back(routine);
  if (driver() == nullptr || std::ssize(watched_) == most_watched) finish();
}

const void* magma_queue::keep(std::vector<std::uintptr_t> table) {
  if (capturing()) return kept_for_graphs_.emplace_back(std::move(table)).data();
  if (driver() == nullptr || kept_entries_ > most_kept_entries) finish();
  kept_entries_ += std::max<std::size_t>(table.size(), most_kept_entries / most_watched);
  return kept_.emplace_back(std::move(table)).data();
}

void magma_queue_create(magma_device_t device, magma_queue_t* queue) {
  guarded(__func__, [&] {
    not_null(queue) = nullptr;
    check_device(device);
    // MAGMA leaves the queue's device current.
    if (driver() != nullptr) check_driver(driver()->set_context(primary_context(device)));
    *queue = new magma_queue(device, driver() == nullptr ? nullptr : blocking_stream(device));
    (*queue)->owns_stream = driver() != nullptr;
  });
}

void magma_queue_create_from_cuda(magma_device_t device, CUstream_st* stream, cublasContext* cublas,
                                  cusparseContext* cusparse, magma_queue_t* queue) {
  guarded(__func__, [&] {
    not_null(queue) = nullptr;
    check_device(device);
    if (driver() == nullptr && stream != nullptr) {
      fail(MAGMA_ERR_NOT_SUPPORTED,
           "a stream was given, but the work runs on the CPU. magma_print_environment says why");
    }
    *queue = new magma_queue(device, stream);
    (*queue)->cublas = cublas;
    (*queue)->cusparse = cusparse;
  });
}

void magma_queue_destroy(magma_queue_t queue) {
  const std::unique_ptr<magma_queue> owned(queue);
  if (!owned) return;
  guarded(__func__, [&] {
    // Nothing is left to wait for once the driver has shut down, as it may have before a static object's destructor.
    int count = 0;
    if (driver() != nullptr && driver()->device_count(&count) != 0) return;
    queue->finish();
    const std::scoped_lock lock(idle().mutex);
    if (queue->owns_stream) idle().streams.emplace(queue->device, queue->stream);
  });
}

magma_int_t magma_queue_get_device(magma_queue_t queue) {
  magma_device_t device = 0;
  if (queue == nullptr) magma_getdevice(&device);
  return queue == nullptr ? device : queue->device;
}

CUstream_st* magma_queue_get_cuda_stream(magma_queue_t queue) { return queue == nullptr ? nullptr : queue->stream; }

cublasContext* magma_queue_get_cublas_handle(magma_queue_t queue) {
  return given_handle(__func__, queue, &magma_queue::cublas);
}

cusparseContext* magma_queue_get_cusparse_handle(magma_queue_t queue) {
  return given_handle(__func__, queue, &magma_queue::cusparse);
}

void magma_event_create(magma_event_t* event) { create_event(__func__, event, 0); }

void magma_event_create_untimed(magma_event_t* event) {
  constexpr unsigned without_timing = 2;
  create_event(__func__, event, without_timing);
}

void magma_event_destroy(magma_event_t event) {
  guarded(__func__, [&] {
    if (driver() != nullptr && event != nullptr) check_driver(OnDevice()->destroy_event(event));
  });
}

void magma_event_record(magma_event_t event, magma_queue_t queue) {
  guarded(__func__, [&] {
    require({event != nullptr});
    if (driver() == nullptr) return;
    check_driver(OnDevice(magma_queue_get_device(queue))->record_event(event, magma_queue_get_cuda_stream(queue)));
  });
}

void magma_event_sync(magma_event_t event) {
  guarded(__func__, [&] {
    require({event != nullptr});
    if (driver() != nullptr) check_driver(OnDevice()->finish_event(event));
  });
}

void magma_queue_wait_event(magma_queue_t queue, magma_event_t event) {
  guarded(__func__, [&] {
    require({any, event != nullptr});
    if (driver() == nullptr) return;
    check_driver(OnDevice(magma_queue_get_device(queue))->stream_wait(magma_queue_get_cuda_stream(queue), event, 0));
  });
}
