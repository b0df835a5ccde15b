// A kernel whose variants go wrong in every way that the command must survive.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>

#include "ridgeline/benchmarks/harness/definition.hpp"

namespace ridgeline {
namespace {

struct Faulty {
  static constexpr const char* name = "faulty";
  static constexpr std::array<const char*, 1> axes{"n"};
  static Cost cost(const Problem& problem, int /*word_bytes*/) { return {problem["n"], 8, 8}; }
  static std::vector<Size> default_sizes(const Target& /*target*/) { return {{10}}; }

  template <class Space, class T>
  struct Case {
    Case(const Space& /*space*/, const Problem& /*problem*/) {
      if (std::getenv("FAULTY_SET_UP") != nullptr) sleep(60);
    }
    void reset() { error = 1; }
    Check check() const { return {error, 0}; }

    static std::vector<Variant> variants() {
      const auto of = [](const char* label, void (*act)(Case&)) {
        return variant<Case>(label, [act](Case& self, const std::string& /*shape*/) { act(self); });
      };
      return {of("first", [](Case& self) { self.error = 0; }),
              of("idle", [](Case& /*self*/) {}),
              of("throws", [](Case& /*self*/) { throw std::runtime_error("planted \"fault\""); }),
              of("dies", [](Case& /*self*/) { std::raise(SIGKILL); }),
              of("hangs",
                 [](Case& /*self*/) {
                   std::ofstream("worker.pid") << getpid() << '\n';
                   for (int tick = 0; tick < 600; ++tick, usleep(100'000)) {
                     if (std::getenv("FAULTY_CHATTER") != nullptr)
                       std::fputs("still here\n", stderr);
                   }
                 }),
              of("last", [](Case& self) {
                if (std::exchange(self.error, 0) != 0) std::printf("chatter without a newline");
              })};
    }

    double error = 1;
  };
};

[[maybe_unused]] const bool registered = register_kernel<Faulty>();

}  // namespace
}  // namespace ridgeline
