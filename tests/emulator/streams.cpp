#include "emulator/streams.hpp"

#include <algorithm>

namespace gabbro::emulator {
namespace {

// A real stream's queue is bounded too.
constexpr std::size_t most_pending = 4096;

thread_local CUstreamCaptureMode mode_of_thread = CU_STREAM_CAPTURE_MODE_GLOBAL;

Stream& default_stream(Stream::Kind kind, std::thread::id thread) {
  for (const auto& stream : streams()) {
    if (stream->context == current_context() && stream->kind == kind && stream->default_of == thread) return *stream;
  }
  Stream& stream = new_stream(kind);
  stream.default_of = thread;
  return stream;
}

// The legacy stream and the blocking streams of its context wait for each other.
void order_with_legacy(Stream& stream) {
  if (stream.kind == Stream::Kind::non_blocking) return;
  for (const auto& other : streams()) {
    if (other->context != stream.context || other->kind == Stream::Kind::non_blocking || other->kind == stream.kind) {
      continue;
    }
    forbid_capture(other->capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!other->pending.empty()) stream.pending.emplace_back([point = end_of(*other)] { run_to(point); });
  }
}

}  // namespace

std::vector<std::shared_ptr<Stream>>& streams() {
  static auto& all = *new std::vector<std::shared_ptr<Stream>>;
  return all;
}

Stream& new_stream(Stream::Kind kind) {
  std::erase_if(streams(), [](const auto& stream) { return stream->destroyed && stream->pending.empty(); });
  Stream& stream = *streams().emplace_back(std::make_shared<Stream>());
  stream.context = current_context();
  stream.kind = kind;
  return stream;
}

Stream& stream_of(CUstream handle) {
  if (handle == nullptr || handle == CU_STREAM_LEGACY) return default_stream(Stream::Kind::legacy, {});
  if (handle == CU_STREAM_PER_THREAD) return default_stream(Stream::Kind::blocking, std::this_thread::get_id());
  const bool known = std::ranges::any_of(streams(), [&](const auto& stream) { return stream.get() == handle; });
  demand(known && !handle->destroyed, CUDA_ERROR_INVALID_HANDLE);
  return *handle;
}

void submit(Stream& stream, Work work) {
  demand(stream.context == current_context(), CUDA_ERROR_INVALID_HANDLE);
  if (stream.capture) {
    demand(!stream.capture->spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    stream.capture->graph->nodes.push_back(std::move(work));
    return;
  }
  order_with_legacy(stream);
  stream.pending.push_back(std::move(work));
  if (stream.pending.size() > most_pending) run_to({stream.shared_from_this(), stream.started + most_pending / 2});
}

Point end_of(Stream& stream) { return {stream.shared_from_this(), stream.started + stream.pending.size()}; }

void run_to(const Point& point) {
  Stream& stream = *point.stream;
  while (stream.started < point.count) {
    const Work work = std::move(stream.pending.front());
    stream.pending.pop_front();
    ++stream.started;
    if (card().fault == CUDA_SUCCESS) work();
  }
}

void run_all() {
  for (const auto& stream : streams()) run_to(end_of(*stream));
}

void forbid_capture(const std::shared_ptr<Capture>& capture, CUresult result) {
  if (capture) capture->spoiled = true;
  demand(!capture, result);
}

CUstreamCaptureMode& capture_mode() { return mode_of_thread; }

void check_unsafe_call() {
  if (capture_mode() == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  for (const auto& stream : streams()) {
    if (!stream->capture) continue;
    const CUstreamCaptureMode mode = stream->capture->mode;
    const bool forbids = stream->capture->thread == std::this_thread::get_id()
                             ? mode != CU_STREAM_CAPTURE_MODE_RELAXED
                             : mode == CU_STREAM_CAPTURE_MODE_GLOBAL && capture_mode() == mode;
    if (forbids) forbid_capture(stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
}

}  // namespace gabbro::emulator
