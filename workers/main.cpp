// The worker of a user's kernel.
#include "ridgeline/workers/serve.hpp"

int main(int count, char** arguments) {
  return ridgeline::run_worker(count, arguments, [](const ridgeline::Request& request) {
    return ridgeline::serve(request, {});
  });
}
