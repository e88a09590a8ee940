// What the cases of one run share.
#pragma once

#include <complex>
#include <filesystem>
#include <gabbro/queue.hpp>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

#include "batched/peer.hpp"
#include "dense/peer.hpp"
#include "problem.hpp"
#include "spectral/peer.hpp"

namespace gabbro::bench {

// Thrown by a case that does not apply to the device.
class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Settings {
  std::string device;
  int threads = 0;
  bool peers = true;
  bool builtin = false;  // As with GABBRO_BLAS=builtin.
};

using AnyProblem = std::variant<Problem<double>, Problem<std::complex<double>>>;

class Run {
 public:
  explicit Run(const Settings& settings);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] bool with_peers() const { return with_peers_; }

  // A case of a long sweep gets less time.
  [[nodiscard]] bool hurried() const { return hurried_; }
  void set_hurried(bool hurried) { hurried_ = hurried; }

  // The device of queue(), through OpenCL.
  [[nodiscard]] const Queue& opencl_queue();

  // Another queue of the device, which uses no other BLAS.
  [[nodiscard]] const Queue& builtin_queue();

  // What GABBRO_BLAS says for queue().
  [[nodiscard]] const std::string& blas() const { return blas_; }

  // A generated problem, a file, or a name in the test data. It lasts until another is asked for.
  [[nodiscard]] AnyProblem& problem(const std::string& name);

  // They last until problem() is asked for. The peer is null where the device has none.
  [[nodiscard]] BatchStorage& batch_storage();
  [[nodiscard]] BatchedPeer* batched_peer();

  // The reader is for one of this run's queues. Asking for it frees what other cases held.
  [[nodiscard]] PanelReader& panel_reader(const Queue& queue);
  [[nodiscard]] DensePeer* dense_peer();
  [[nodiscard]] SpectralPeer* spectral_peer();

 private:
  int threads_;
  bool with_peers_;
  bool hurried_ = false;
  std::string blas_;
  Queue queue_;
  std::optional<Queue> opencl_queue_;
  std::optional<Queue> builtin_queue_;
  std::string problem_name_;
  std::optional<AnyProblem> problem_;
  std::optional<BatchStorage> batch_storage_;
  std::unique_ptr<BatchedPeer> batched_peer_;
  std::map<gabbro_queue*, PanelReader> panel_readers_;
  std::unique_ptr<DensePeer> dense_peer_;
  std::unique_ptr<SpectralPeer> spectral_peer_;
};

// The folder of matrices under GABBRO_TEST_DATA, if that is set.
std::optional<std::filesystem::path> test_matrices();

}  // namespace gabbro::bench
