#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <stdexcept>

#include "faults/tests.hpp"
#include "support/environment.hpp"

namespace gabbro::faults {
namespace {

// What is running, for a crash or a hang to tell.
std::array<char, 256> label;
struct sigaction earlier_actions[NSIG];

void tell_of_signal(int signal) {
  static_cast<void>(write(STDOUT_FILENO, label.data(), std::strlen(label.data())) < 0);
  static_cast<void>(write(STDOUT_FILENO, signal == SIGALRM ? ": it hangs\n" : ": it fails\n", 11) < 0);
  sigaction(signal, &earlier_actions[signal], nullptr);
  if (signal != SIGSEGV) std::raise(signal);
}

void catch_signals() {
  struct sigaction action{};
  action.sa_handler = tell_of_signal;
  for (const int signal : {SIGABRT, SIGALRM, SIGSEGV}) sigaction(signal, &action, &earlier_actions[signal]);
}

bool has(std::string_view message, std::string_view words) { return message.find(words) != std::string_view::npos; }

// Ends a scenario whose device is gone.
struct Lost {};

// A run in which one fault strikes. The call that it fails is made again, on the same objects.
class Trial final : public Run {
 public:
  // With an nth of 0 nothing strikes. A recurring fault strikes once before each call that it lets succeed.
  Trial(Injector& injector, const Fault& fault, int nth, bool recurring = false)
      : Run(injector.device(), least_orders), injector_(injector), fault_(fault), nth_(nth), recurring_(recurring) {}

  void play(const Scenario& scenario) {
    open();
    if (recurring_) arm(1);
    try {
      scenario.play(*this);
    } catch (const Lost&) {
      expect_reported(gabbro_queue_finish(queue()));
    }
    used_bytes = pool().used_bytes;
    // What the queue's end calls cannot be reported.
    end_faults();
    if (fault_.span != Span::for_good) injector_.recover();
    close();
  }

  void begin_faults() override {
    if (nth_ == 0) calls_before = count_calls();
    if (nth_ > 0 && !recurring_) arm(nth_);
  }

  void end_faults() override {
    if (nth_ == 0 && calls.empty()) calls = count_calls();
  }

  bool attempt(const Call& call) override {
    const bool lost_before = fault_.span == Span::for_good && has_struck();
    const gabbro_status status = inside(call);
    if (!has_struck()) return Run::attempt([&] { return status; });
    if (fault_.span == Span::for_good) {
      if (status == GABBRO_OK && lost_before) return true;
      expect_reported(status);
      expect_reported(inside(call));
      ++errors;
      throw Lost{};
    }
    injector_.recover();
    strikes_at_ = 0;
    if (recurring_) arm(2);
    if (status == GABBRO_OK) {
      did_without_memory = fault_.status == GABBRO_OUT_OF_MEMORY;
      return true;
    }
    expect_reported(status);
    expect(injector_.queued_host_copies() == 0, "a copy of host memory outlives the call that failed");
    ++errors;
    return false;
  }

  std::vector<Index> calls_before;  // For each of the injector's faults.
  std::vector<Index> calls;
  Index used_bytes = 0;
  Index errors = 0;

 private:
  [[nodiscard]] std::vector<Index> count_calls() const {
    std::vector<Index> counts;
    for (const Fault& fault : injector_.faults()) counts.push_back(injector_.calls(fault.function));
    return counts;
  }

  void arm(int nth) {
    strikes_at_ = injector_.calls(fault_.function) + nth;
    injector_.arm(fault_, nth);
  }

  [[nodiscard]] bool has_struck() const { return strikes_at_ > 0 && injector_.calls(fault_.function) >= strikes_at_; }

  gabbro_status inside(const Call& call) {
    injector_.set_inside(true);
    const gabbro_status status = call();
    injector_.set_inside(false);
    return status;
  }

  void expect_reported(gabbro_status status) const {
    expect(status != GABBRO_OK, "a call succeeds on a lost device");
    const std::string message = gabbro_last_error();
    // A caller must not take it for a lack of memory that has left the operands as they were.
    const gabbro_status due = has(message, "The work had begun") ? GABBRO_DEVICE_FAILURE : fault_.status;
    expect(status == due, "the status is " + std::to_string(status) + ": " + message);
    const std::size_t operation = message.find(": ");
    expect(operation > 0 && operation < 32 && !message.starts_with(injector_.device()), "no operation in: " + message);
    const bool of_host = std::string_view(injector_.device()) == "cpu" && has(message, "the host");
    expect(of_host || has(message, injector_.device()), "no device in: " + message);
    expect(has(message, fault_.words), "no cause in: " + message);
  }

  Injector& injector_;
  Fault fault_;
  int nth_;
  bool recurring_;
  Index strikes_at_ = 0;
};

class Sweep {
 public:
  Sweep(Injector& injector, const Scenario& scenario, int stride)
      : injector_(injector), scenario_(scenario), stride_(stride) {}

  [[nodiscard]] Index errors() const { return errors_; }

  // Returns how often the library met a fault wrongly.
  Index run() {
    const std::clock_t start = std::clock();
    if (const Fault loading = injector_.loading_fault(); loading.function != nullptr) {
      judge(loading, "each", [&] {
        Trial trial(injector_, loading, 1, true);
        trial.play(scenario_);
        trials_ += trial.errors;
        errors_ += trial.errors;
      });
    }
    for (const char* pool : {"on", "off"}) {
      const test::ScopedVariable setting("GABBRO_POOL", pool);
      Trial clean(injector_, {}, 0);
      if (judge({}, "no", [&] { clean.play(scenario_); })) sweep(clean);
    }
    std::printf("%-20s %6" PRId64 " faults, %6" PRId64 " reported, %" PRId64 " wrongly met, %5.1f s\n", scenario_.name,
                trials_, errors_, findings_, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    return findings_;
  }

 private:
  void sweep(const Trial& clean) {
    const std::vector<Fault> faults = injector_.faults();
    for (std::size_t k = 0; k < faults.size(); ++k) {
      const Index count = clean.calls[k] - clean.calls_before[k];
      // The stride carries over from one function to the next.
      for (; next_ <= count; next_ += stride_) {
        ++trials_;
        judge(faults[k], std::to_string(next_), [&] {
          // A static object that is made on the way is no leak, and is not made again.
          expect(!leaks(faults[k], clean, true) || !leaks(faults[k], clean, false), "it leaks");
        });
      }
      next_ -= count;
    }
  }

  bool leaks(const Fault& fault, const Trial& clean, bool counted) {
    const Index held = injector_.resources();
    {
      Trial trial(injector_, fault, static_cast<int>(next_));
      trial.play(scenario_);
      injector_.recover();
      if (counted) errors_ += trial.errors;
      expect(trial.used_bytes <= clean.used_bytes, "the pool has lost a block");
      // A spoiled preconditioner still leads to the right answer. A lack of memory may call for a weaker one.
      expect(trial.iterations <= clean.iterations + 1 || fault.status == GABBRO_OUT_OF_MEMORY,
             "it takes more iterations");
    }
    return injector_.resources() != held;
  }

  template <class Body>
  bool judge(const Fault& fault, const std::string& which, const Body& body) {
    constexpr unsigned patience_seconds = 900;
    constexpr Index most_shown = 12;
    constexpr std::array spans{"once", "twice", "until the return", "for good"};
    std::snprintf(label.data(), label.size(), "%s, pool %s, %s call of %s fails %s with %d", scenario_.name,
                  test::variable("GABBRO_POOL").c_str(), which.c_str(),
                  fault.function != nullptr ? fault.function : "any", spans.at(static_cast<std::size_t>(fault.span)),
                  fault.code);
    alarm(patience_seconds);
    try {
      body();
      return true;
    } catch (const std::exception& error) {
      injector_.recover();
      if (++findings_ <= most_shown) std::printf("%s: %s\n", label.data(), error.what());
      return false;
    }
  }

  Injector& injector_;
  const Scenario& scenario_;
  int stride_;
  Index next_ = 1;
  Index trials_ = 0;
  Index errors_ = 0;
  Index findings_ = 0;
};

}  // namespace

bool sweep(Injector& injector, const std::vector<Scenario>& chosen, int stride) {
  catch_signals();
  Index findings = 0;
  Index errors = 0;
  for (const Scenario& scenario : chosen) {
    // The tuned kernels' workspace would call for a large matrix.
    const test::ScopedVariable kernels("GABBRO_KERNELS",
                                       scenario.on_host ? "portable" : test::variable("GABBRO_KERNELS"));
    Sweep one(injector, scenario, stride);
    findings += one.run();
    errors += one.errors();
  }
  alarm(0);
  expect(errors > 0, "no call has failed, so the faults do not reach the library");
  return findings == 0;
}

}  // namespace gabbro::faults
