#include "run.hpp"

#include <algorithm>
#include <cstdlib>
#include <gabbro/io.hpp>

namespace gabbro::bench {
namespace {

// Resolved here and given to both sides, so that a peer on the CPU has exactly our number of threads.
int thread_count(int wish) { return wish > 0 ? wish : static_cast<int>(Queue("cpu").device().compute_units); }

// OpenCL's devices are matched by name, and several of one name by their order.
std::string opencl_twin(const DeviceInfo& gpu) {
  std::vector<std::string> twins;
  std::size_t rank = 0;
  bool passed_gpu = false;
  for (const DeviceInfo& device : devices()) {
    passed_gpu = passed_gpu || device.id == gpu.id;
    if (device.name.find(gpu.name) == std::string::npos) continue;
    if (device.backend == gpu.backend && !passed_gpu) ++rank;
    if (device.backend == Backend::opencl) twins.push_back(device.id);
  }
  if (twins.empty()) {
    throw std::runtime_error("OpenCL lists no " + gpu.name +
                             ". Install the vendor's OpenCL driver; see `gabbro info`.");
  }
  return twins[std::min(rank, twins.size() - 1)];
}

std::string locate(const std::string& name) {
  std::error_code ignored;
  const auto folder = test_matrices();
  if (!folder || std::filesystem::exists(name, ignored)) return name;
  const auto path = *folder / (name + ".mtx.gz");
  return std::filesystem::exists(path, ignored) ? path.string() : name;
}

std::string blas_setting() {
  const char* setting = std::getenv("GABBRO_BLAS");
  return setting == nullptr || *setting == '\0' ? "auto" : setting;
}

// A queue reads the variable when it is made.
Queue make_queue(const std::string& device, int threads, const std::string& blas) {
#ifdef _WIN32
  _putenv_s("GABBRO_BLAS", blas.c_str());
#else
  setenv("GABBRO_BLAS", blas.c_str(), 1);
#endif
  return Queue(device, {.threads = threads});
}

}  // namespace

std::optional<std::filesystem::path> test_matrices() {
  const char* folder = std::getenv("GABBRO_TEST_DATA");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::path(folder) / "matrices";
}

Run::Run(const Settings& settings)
    : threads_(thread_count(settings.threads)),
      with_peers_(settings.peers),
      blas_(settings.builtin ? "builtin" : blas_setting()),
      queue_(make_queue(settings.device, threads_, blas_)) {}

const Queue& Run::builtin_queue() {
  return builtin_queue_ ? *builtin_queue_ : builtin_queue_.emplace(make_queue(queue_.device().id, threads_, "builtin"));
}

const Queue& Run::opencl_queue() {
  const DeviceInfo device = queue_.device();
  if (device.backend == Backend::cpu) throw Skipped("the CPU back end is no OpenCL device");
  if (device.backend == Backend::opencl) return queue_;
  if (!opencl_queue_) opencl_queue_.emplace(opencl_twin(device));
  return *opencl_queue_;
}

AnyProblem& Run::problem(const std::string& name) {
  if (problem_ && problem_name_ == name) return *problem_;
  problem_.reset();
  batched_peer_.reset();
  batch_storage_.reset();
  problem_name_ = name;
  const Input input(locate(name));
  if (input.field() == Field::complex) return problem_.emplace(std::in_place_index<1>, queue_, input, threads_);
  return problem_.emplace(std::in_place_index<0>, queue_, input, threads_);
}

BatchStorage& Run::batch_storage() {
  problem_.reset();
  return batch_storage_ ? *batch_storage_ : batch_storage_.emplace(queue_);
}

BatchedPeer* Run::batched_peer() {
  if (batched_peer_) return batched_peer_.get();
  const Backend backend = queue_.device().backend;
  if (backend == Backend::cpu) batched_peer_ = openblas_peer(threads_);
#ifdef GABBRO_BENCH_CUSOLVER
  if (backend == Backend::cuda) batched_peer_ = cuda_batched_peer(batch_storage());
#endif
  return batched_peer_.get();
}

PanelReader& Run::panel_reader(const Queue& queue) {
  problem_.reset();
  batched_peer_.reset();
  batch_storage_.reset();
  queue_.trim_pool();
  if (builtin_queue_) builtin_queue_->trim_pool();
  return panel_readers_.try_emplace(queue.handle(), queue).first->second;
}

DensePeer* Run::dense_peer() {
  if (dense_peer_) return dense_peer_.get();
  const Backend backend = queue_.device().backend;
  if (backend == Backend::cpu) dense_peer_ = openblas_dense_peer(threads_);
#ifdef GABBRO_BENCH_CUSOLVER
  if (backend == Backend::cuda) dense_peer_ = cuda_dense_peer(queue_);
#endif
  return dense_peer_.get();
}

SpectralPeer* Run::spectral_peer() {
  if (spectral_peer_) return spectral_peer_.get();
  const Backend backend = queue_.device().backend;
  if (backend == Backend::cpu) spectral_peer_ = openblas_spectral_peer(threads_);
#ifdef GABBRO_BENCH_CUSOLVER
  if (backend == Backend::cuda) spectral_peer_ = cuda_spectral_peer(queue_);
#endif
  return spectral_peer_.get();
}

}  // namespace gabbro::bench
