// Letting go of the GIL, and taking it back.
//
// Before 3.14, Python ends a daemon thread that asks for the GIL at exit by unwinding its stack,
// which aborts the process in C++ code. Such a thread is parked here, as later versions do.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>
#include <thread>

namespace rulepath {

// Runs `enter`, which may take the GIL and throws only standard exceptions.
template <class Enter>
auto or_park(Enter&& enter) {
  try {
    return enter();
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class WithoutGil {
 public:
  WithoutGil() {
    // A thread's first exception allocates, and aborts if it cannot. Have that done while it can.
    [[maybe_unused]] const volatile int in_flight = std::uncaught_exceptions();
    release();
  }
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() { take(); }

  // Runs `work` with the GIL.
  template <class Work>
  auto holding_it(Work&& work) {
    struct Held {
      WithoutGil& gil;
      ~Held() { gil.release(); }
    };
    take();
    const Held held{*this};
    return or_park(work);
  }

 private:
  void release() { thread_ = PyEval_SaveThread(); }
  void take() {
    or_park([&] { PyEval_RestoreThread(thread_); });
  }

  PyThreadState* thread_;
};

}  // namespace rulepath
