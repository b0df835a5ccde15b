// A worker that runs in one process.
#include "ridgeline/workers/serve.hpp"

int main(int count, char** arguments) {
  return ridgeline::run_worker(count, arguments, [](const ridgeline::Request& request) {
    return ridgeline::serve(request, {});
  });
}
