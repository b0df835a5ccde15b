// Ridgeline's own worker, which also computes on users' files.
#include "ridgeline/workers/tasks/tasks.hpp"

int main(int count, char** arguments) {
  return ridgeline::run_worker(count, arguments, [](const ridgeline::Request& request) {
    ridgeline::Surroundings surroundings;
    surroundings.solve = ridgeline::run_task;
    return ridgeline::serve(request, surroundings);
  });
}
