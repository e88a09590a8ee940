// The driver's functions for capture, graphs and user objects.
#include <utility>

#include "emulator/card.hpp"
#include "emulator/streams.hpp"

using namespace gabbro::emulator;

struct CUgraphExec_st {
  std::shared_ptr<const Graph> graph;  // Launches that have yet to run share it.
};

struct CUuserObject_st {
  void* user;
  CUhostFn destroy;
};

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return serve(__func__, Needs::init, [&] { std::swap(*mode, capture_mode()); });
}

CUresult cuStreamBeginCapture_v2(CUstream handle, CUstreamCaptureMode mode) {
  return serve(__func__, Needs::context, [&] {
    Stream& stream = stream_of(handle);
    demand(stream.kind != Stream::Kind::legacy, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    demand(!stream.capture, CUDA_ERROR_ILLEGAL_STATE);
    stream.capture = std::make_shared<Capture>(Capture{.origin = &stream, .mode = mode});
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  return serve(__func__, Needs::context, [&] {
    *graph = nullptr;
    Stream& origin = stream_of(handle);
    const std::shared_ptr<Capture> capture = origin.capture;
    demand(capture && capture->origin == &origin, CUDA_ERROR_ILLEGAL_STATE);
    for (const auto& stream : streams()) {
      if (stream->capture == capture) stream->capture.reset();
    }
    std::unique_ptr<CUgraph_st> captured = std::move(capture->graph);
    demand(!capture->spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    *graph = captured.release();
  });
}

// NOLINTBEGIN(readability-non-const-parameter): the signature is cuda.h's
CUresult cuStreamGetCaptureInfo_v2(CUstream handle, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                   const CUgraphNode** dependencies, std::size_t* dependency_count) {
  // NOLINTEND(readability-non-const-parameter)
  return serve(__func__, Needs::context, [&] {
    demand(id == nullptr && dependencies == nullptr && dependency_count == nullptr, CUDA_ERROR_NOT_SUPPORTED);
    const std::shared_ptr<Capture>& capture = stream_of(handle).capture;
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (capture) *status = capture->spoiled ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (*status == CU_STREAM_CAPTURE_STATUS_ACTIVE && graph != nullptr) *graph = capture->graph.get();
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return serve(__func__, Needs::init, [&] { delete graph; });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* instance, CUgraph graph, unsigned long long /*flags*/) {
  return serve(__func__, Needs::context, [&] {
    demand(graph != nullptr, CUDA_ERROR_INVALID_VALUE);
    *instance = new CUgraphExec_st{std::make_shared<const Graph>(*graph)};
  });
}

CUresult cuGraphExecDestroy(CUgraphExec instance) {
  return serve(__func__, Needs::init, [&] { delete instance; });
}

CUresult cuGraphLaunch(CUgraphExec instance, CUstream stream) {
  return serve(__func__, Needs::context, [&] {
    submit(stream_of(stream), [graph = instance->graph] {
      for (const Work& node : graph->nodes) {
        if (card().fault == CUDA_SUCCESS) node();
      }
    });
  });
}

// Only a single reference that moves to one graph is emulated.
CUresult cuUserObjectCreate(CUuserObject* object, void* user, CUhostFn destroy, unsigned references, unsigned flags) {
  return serve(__func__, Needs::init, [&] {
    demand(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, CUDA_ERROR_INVALID_VALUE);
    demand(references == 1, CUDA_ERROR_NOT_SUPPORTED);
    *object = new CUuserObject_st{user, destroy};
  });
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned references, unsigned flags) {
  return serve(__func__, Needs::init, [&] {
    demand(references == 1 && flags == CU_GRAPH_USER_OBJECT_MOVE, CUDA_ERROR_NOT_SUPPORTED);
    graph->user_objects.emplace_back(object, [](CUuserObject ended) {
      ended->destroy(ended->user);
      delete ended;
    });
  });
}
