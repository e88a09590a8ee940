#include "lapack/job.hpp"

#include <gabbro/blas.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "lapack/cost.hpp"
#include "lapack/devices.hpp"

namespace gabbro::lapack {
namespace {

constexpr Index least_pinned_bytes = Index{1} << 20;

Index bytes_in(const Matrix& a) { return a.rows * a.cols * bytes_of(a.type); }

bool has_no_gaps(const Matrix& a) { return a.row_stride == 1 && (a.cols == 1 || a.col_stride == a.rows); }

// Locking pages takes longer than one transfer gains, so the room follows what the call before would have used.
void grow_staging(Lane& lane) {
  Index bytes = least_pinned_bytes;
  while (bytes < std::min(lane.staging_wanted, most_pinned_bytes)) bytes *= 2;
  if (bytes <= lane.staging_bytes) return;
  gabbro_buffer* grown = nullptr;
  if (gabbro_buffer_create_pinned(lane.queue, GABBRO_FLOAT, bytes / 4, &grown) != GABBRO_OK) return;
  gabbro_buffer_release(lane.staging);
  lane.staging = grown;
  lane.staging_bytes = bytes;
}

// Huge pages spare a large block most of its page faults.
void* allocate(Index bytes) {
  constexpr Index huge_page = Index{2} << 20;
  const auto size = static_cast<std::size_t>(std::max<Index>(bytes, 1));
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= huge_page ? huge_page : 64, size) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (bytes >= huge_page) madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace

Job::Job(Lane& lane, bool has_next) : lane_(lane), queue_(lane.queue), has_next_(has_next) {
  if (!lane.on_cpu) grow_staging(lane);
}

Job::~Job() {
  if (in_flight_) gabbro_queue_finish(queue_);
  for (gabbro_buffer* const buffer : buffers_) gabbro_buffer_release(buffer);
  for (void* const memory : heap_) std::free(memory);
  lane_.staging_wanted = pinned_wanted_;
}

void Job::check(gabbro_status status) {
  if (status != GABBRO_OK) throw Failed{status};
}

Matrix Job::scratch(gabbro_type type, Index rows, Index cols) {
  gabbro_buffer*& buffer = buffers_.emplace_back();
  check(gabbro_buffer_create(queue_, type, std::max<Index>(rows * cols, 1), &buffer));
  return {type, gabbro_buffer_address(buffer), rows, cols, 1, std::max<Index>(rows, 1)};
}

Matrix Job::zeros(gabbro_type type, Index rows, Index cols) {
  const Matrix made = scratch(type, rows, cols);
  (*this)(gabbro_fill, Number(type, 0).view(), elements_of(made));
  return made;
}

Matrix Job::copy_of(const Matrix& host) {
  const Matrix made = scratch_like(host);
  upload(host, made);
  return made;
}

Matrix Job::input(const Matrix& host) { return lane_.on_cpu ? host : copy_of(host); }

void* Job::take_pinned(Index bytes) {
  const Index taken = (bytes + 63) / 64 * 64;
  if (taken <= most_pinned_bytes) pinned_wanted_ += taken;
  if (lane_.staging == nullptr || pinned_used_ + taken > lane_.staging_bytes) return nullptr;
  const gabbro_address start = gabbro_buffer_address(lane_.staging);
  pinned_used_ += taken;
  return static_cast<char*>(start.handle) + start.offset + pinned_used_ - taken;
}

Matrix Job::staging(gabbro_type type, Index rows, Index cols) {
  const Index bytes = rows * cols * bytes_of(type);
  void* memory = take_pinned(bytes);
  if (memory == nullptr) {
    void*& owned = heap_.emplace_back();
    memory = owned = allocate(bytes);
  }
  return host_matrix(type, memory, rows, cols, rows);
}

void Job::upload(const Matrix& host, const Matrix& to) {
  if (bytes_in(host) == 0) return;
  void* const pinned = has_no_gaps(to) ? take_pinned(bytes_in(host)) : nullptr;
  if (pinned == nullptr) return (*this)(gabbro_copy_matrix, host, to);
  const Matrix packed = host_matrix(host.type, pinned, host.rows, host.cols, host.rows);
  copy(host, packed);
  in_flight_ = true;
  (*this)(gabbro_copy_async, elements_of(packed), elements_of(to));
}

Matrix Job::fetch(const Matrix& result) {
  if (lane_.on_cpu || bytes_in(result) == 0) return result;
  const Matrix host = staging(result.type, result.rows, result.cols);
  in_flight_ = true;
  if (has_no_gaps(result)) {
    (*this)(gabbro_copy_async, elements_of(result), elements_of(host));
  } else {
    (*this)(gabbro_copy_matrix, result, host);
  }
  return host;
}

void Job::wait() {
  if (in_flight_) check(gabbro_queue_finish(queue_));
  in_flight_ = false;
}

void Job::deliver(const Matrix& result, const Matrix& host, Part part) {
  deliveries_.push_back({fetch(result), host, part});
}

void Job::commit() {
  wait();
  for (const Delivery& delivery : deliveries_) copy(delivery.from, delivery.to, delivery.part);
  deliveries_.clear();
}

void Job::prefer_next() const {
  if (has_next_) throw Declined{};
}

bool Job::converged(const gabbro_eigen_report& report) const {
  if (report.outcome != GABBRO_CONVERGED) prefer_next();
  return report.outcome == GABBRO_CONVERGED;
}

}  // namespace gabbro::lapack
