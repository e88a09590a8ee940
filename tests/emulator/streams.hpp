// Streams that do their work as late as they may, so that a missing wait gives a wrong answer; and graph capture.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "emulator/card.hpp"

namespace gabbro::emulator {

using Work = std::function<void()>;

struct Graph {
  std::vector<Work> nodes;  // In the order of capture, which respects every dependency.
  std::vector<std::shared_ptr<void>> user_objects;
};

struct Capture;

}  // namespace gabbro::emulator

struct CUgraph_st : gabbro::emulator::Graph {};

struct CUstream_st : std::enable_shared_from_this<CUstream_st> {
  enum class Kind : std::uint8_t { non_blocking, blocking, legacy };

  CUcontext context = nullptr;
  Kind kind = Kind::non_blocking;
  std::thread::id default_of;  // For a thread's own default stream.
  bool destroyed = false;
  std::deque<gabbro::emulator::Work> pending;
  std::uint64_t started = 0;
  std::shared_ptr<gabbro::emulator::Capture> capture;
};

namespace gabbro::emulator {

using Stream = CUstream_st;

struct Capture {
  CUstream origin = nullptr;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::thread::id thread = std::this_thread::get_id();
  std::unique_ptr<CUgraph_st> graph = std::make_unique<CUgraph_st>();
  bool spoiled = false;
};

// All that had been put on a stream at some moment.
struct Point {
  std::shared_ptr<Stream> stream;
  std::uint64_t count = 0;
};

// Every stream that exists or still has work.
std::vector<std::shared_ptr<Stream>>& streams();

// In the current context.
Stream& new_stream(Stream::Kind kind);

// Checks a handle, and resolves those of the default streams.
Stream& stream_of(CUstream handle);

// Puts work on the stream, or in the graph that it is capturing.
void submit(Stream& stream, Work work);

Point end_of(Stream& stream);
void run_to(const Point& point);
void run_all();

// Spoils the capture, if there is one, and refuses the call.
void forbid_capture(const std::shared_ptr<Capture>& capture, CUresult result);

// Allocating, loading and waiting spoil the captures of the process, unless this thread's mode allows them.
void check_unsafe_call();
CUstreamCaptureMode& capture_mode();

}  // namespace gabbro::emulator
