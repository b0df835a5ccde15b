#include "ridgeline/driver/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <vector>

namespace ridgeline {
namespace {

volatile std::sig_atomic_t caught = 0;

/// Unlike ignoring a signal, a handler is not passed on to the programs that we start.
void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  // nohup and the like have their way, and so does a sanitizer.
  if (action.sa_handler != SIG_DFL && signal != SIGINT && signal != SIGTERM) return;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

void on_signal(int signal, siginfo_t* /*origin*/, void* /*context*/) {
  caught = signal;
}

/// There is no going on from a fault of our own.
void on_fault(int signal, siginfo_t* origin, void* /*context*/) {
  caught = signal;
  if (origin->si_code != SI_USER) std::signal(signal, SIG_DFL);
}

}  // namespace

void secure_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, [](int, siginfo_t*, void*) {});
}

void catch_interruptions() {
  std::vector<int> signals{SIGINT,  SIGTERM,   SIGHUP,  SIGQUIT, SIGUSR1, SIGUSR2,
                           SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGIO};
#ifdef __linux__
  signals.insert(signals.end(), {SIGPWR, SIGSTKFLT});
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
#endif
  for (const int signal : signals) handle(signal, on_signal);
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    handle(signal, on_fault);
}

int interruption() {
  return caught;
}

Error interrupted() {
  return {static_cast<ExitStatus>(128 + caught), "interrupted"};
}

}  // namespace ridgeline
