#include "ridgeline/trace/record/mpi_route.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {
namespace {

/// The file that an address was loaded from.
std::string file_of(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place.dli_fname : "no MPI library";
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> names;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    if (library->dlpi_name[0] != '\0')
      static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &names);
  return names;
}

/// A function of a library or of its dependencies, if that is loaded. It then stays loaded.
void* function_in(const std::string& library, const std::string& name) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  void* const function = dlsym(handle, name.c_str());
  if (function == nullptr) dlclose(handle);
  return function;
}

/// The function that the program would call without us.
void* programs_function(const std::string& name) {
  if (void* const function = dlsym(RTLD_NEXT, name.c_str())) return function;
  // An MPI that came with a plug-in, as Python's does, is not among the global symbols.
  const std::string self = file_of(reinterpret_cast<void*>(&route_of));
  for (const std::string& library : loaded_libraries()) {
    if (library == self) continue;
    if (void* const function = function_in(library, name)) return function;
  }
  return nullptr;
}

/// By the launcher's word, since MPI has yet to start.
bool is_first_rank() {
  for (const char* name : {"PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(name)) return std::string(rank) == "0";
  }
  return true;
}

/// Null, with a warning, if they do not fit the program's MPI.
void* load_wrappers() {
  void* const init = programs_function("PMPI_Init");
  std::string cause = "the program uses " + file_of(programs_function("MPI_Init")) +
                      ", and the tracer was built for " RIDGELINE_MPI_SONAME;
  if (init != nullptr && init == function_in(RIDGELINE_MPI_SONAME, "PMPI_Init")) {
    void* const wrappers = dlopen(sibling_library("libridgeline-trace-pmpi.so").c_str(), RTLD_NOW);
    if (wrappers != nullptr) return wrappers;
    cause = dlerror();
  }
  if (is_first_rank())
    warn("MPI calls are not traced: " + cause + "; build Ridgeline with the program's MPI");
  return nullptr;
}

}  // namespace

Route route_of(const char* symbol) {
  static void* const wrappers = load_wrappers();
  // Fortran's bindings call the C functions, in some libraries by their PMPI names.
  static const bool has_fortran = dlsym(RTLD_DEFAULT, "mpi_init_") != nullptr;
  const bool is_pmpi = symbol[0] == 'P';
  if (wrappers == nullptr || (is_pmpi && !has_fortran)) return {programs_function(symbol), nullptr};
  const std::string name = is_pmpi ? symbol + 1 : symbol;
  return {programs_function("P" + name), dlsym(wrappers, ("ridgeline_" + name).c_str())};
}

}  // namespace ridgeline::trace
