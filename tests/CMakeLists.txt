find_package(GTest REQUIRED)
include(GoogleTest)

# GoogleTest has no labels, so a suite's prefix gives its tests one: `gpu` to those that need a GPU,
# and `heavy` to those of peak memory or convergence. ARGN are properties of them all.
function(add_labelled_tests target)
  set(options DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_TYPES NO_PRETTY_VALUES)
  gtest_discover_tests(${target} ${options} TEST_FILTER -Gpu*:Heavy* PROPERTIES LABELS cpu ${ARGN})
  gtest_discover_tests(${target} ${options} TEST_FILTER Heavy* PROPERTIES LABELS heavy ${ARGN})
  # A GPU's counters serve one process at a time.
  gtest_discover_tests(${target} ${options} TEST_FILTER Gpu* PROPERTIES LABELS gpu RUN_SERIAL ON ${ARGN})
endfunction()

# One suite of kernel tests, linked once for each kind of worker.
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.cpp)
add_library(kernel_suite OBJECT ${kernel_tests} support/scheme_cases.cpp support/scheme_oracle.cpp)
target_link_libraries(kernel_suite PUBLIC ridgeline_headers GTest::gmock OpenMP::OpenMP_CXX)
foreach(kind host cuda)
  if(kind IN_LIST worker_kinds)
    add_executable(kernel-tests-${kind})
    ridgeline_kokkos_sources(kernel-tests-${kind} ${kind} support/probe.cpp support/marked.cpp support/stencils.cpp
      support/schemes.cpp)
    target_link_libraries(kernel-tests-${kind} PRIVATE kernel_suite ridgeline_instances_${kind})
    target_compile_definitions(kernel-tests-${kind} PRIVATE RIDGELINE_TEST_INSTANCES)
  endif()
endforeach()
target_sources(kernel-tests-host PRIVATE cards/block_test.cpp cards/launch_test.cpp cards/scratch_test.cpp support/small_teams.cpp
  support/small_team_schemes.cpp)
set_source_files_properties(cards/launch_test.cpp cards/scratch_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(NOT RIDGELINE_SANITIZE)  # under which nothing is unrolled
  set_source_files_properties(support/small_teams.cpp support/small_team_schemes.cpp PROPERTIES COMPILE_OPTIONS -O0)
  set_source_files_properties(support/schemes.cpp PROPERTIES COMPILE_OPTIONS -O1)
else()
  set_source_files_properties(support/schemes.cpp support/small_team_schemes.cpp PROPERTIES COMPILE_OPTIONS -Og)
endif()
# Three threads share no size evenly.
add_labelled_tests(kernel-tests-host ENVIRONMENT_MODIFICATION OMP_NUM_THREADS=set:3 ENVIRONMENT RIDGELINE_TUNING=)
add_test(NAME Kernels.GpuStrategyOnTheCpu COMMAND kernel-tests-host
  --gtest_filter=*EveryShape*:*EveryMixOfLayouts:*EveryStepCount*:*LinesPlanes*:*AStepper*:*SeveralTilesAndRuns*:*SlicesOf*:*AFewSmallTiles*-MatmulEpilogue.*)
set_tests_properties(Kernels.GpuStrategyOnTheCpu PROPERTIES RUN_SERIAL ON LABELS cpu
  ENVIRONMENT "RIDGELINE_TEST_TEAMS=1;OMP_NUM_THREADS=8;OMP_WAIT_POLICY=passive;RIDGELINE_TUNING=")

function(add_gpu_test name)
  if(with_cuda)
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/with-gpu" ${ARGN})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo 'skipped: no CUDA worker'; exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endfunction()
add_gpu_test(Gpu.Kernels $<TARGET_FILE:kernel-tests-cuda>)
foreach(tool memcheck racecheck)
  set(sanitizer compute-sanitizer --tool ${tool} --error-exitcode 1)
  if(tool STREQUAL "racecheck")  # Kokkos 3.4's own parallel_reduce counts on a warp's lockstep
    list(APPEND sanitizer --kernel-name-exclude kns=ParallelReduce)
  endif()
  add_gpu_test(Gpu.Kernels.${tool} ${sanitizer} $<TARGET_FILE:kernel-tests-cuda> --gtest_filter=*EveryShape*:*AFewSmallTiles*)
  add_gpu_test(Gpu.Baselines.${tool} ${sanitizer} --target-processes all $<TARGET_FILE:ridgeline>
    run matmul diffusion --backend cuda --variant native-naive,native-single-step,native
    --size 67x71x41,136x132x40,1201x1100x1 --layout nn,tt --steps 5 --min-time 0.001)
  set_property(TEST Gpu.Kernels.${tool} Gpu.Baselines.${tool} APPEND PROPERTY LABELS compute-sanitizer)
endforeach()

ridgeline_worker_program(faulty-worker host)
ridgeline_kokkos_sources(faulty-worker host support/faulty_kernel.cpp)

foreach(kind host cuda)
  if(kind IN_LIST worker_kinds)
    ridgeline_worker_program(users-worker-${kind} ${kind})
    ridgeline_kokkos_sources(users-worker-${kind} ${kind} support/users_kernels.cpp)
    set_target_properties(users-worker-${kind} PROPERTIES
      OUTPUT_NAME ridgeline-worker-${kind} RUNTIME_OUTPUT_DIRECTORY users)
    add_dependencies(faulty-worker users-worker-${kind})
  endif()
endforeach()

file(GLOB unit_tests CONFIGURE_DEPENDS
  backends/*.cpp cli/*.cpp core/*.cpp distributed/*.cpp harness/*.cpp report/*.cpp trace/*.cpp)
add_executable(unit-tests ${unit_tests} support/command.cpp)
target_link_libraries(unit-tests PRIVATE
  ridgeline_builtin_host ridgeline_backends_host ridgeline_planner ridgeline_cli
  nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX GTest::gmock_main)
target_compile_definitions(unit-tests PRIVATE
  RIDGELINE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" RIDGELINE_WITH_MPI=$<BOOL:${with_mpi}>)
get_target_property(devices ridgeline_kokkos_host KOKKOS_DEVICES)
if("SERIAL" IN_LIST devices)
  set_source_files_properties(support/command.cpp PROPERTIES COMPILE_DEFINITIONS RIDGELINE_HAS_SERIAL)
endif()
add_executable(launches support/launches.cpp)
target_link_libraries(launches PRIVATE ridgeline_kind_host)
add_dependencies(unit-tests ridgeline faulty-worker launches)
if(with_mpi)
  foreach(program talker waiter)
    add_executable(${program} support/${program}.cpp)
    target_link_libraries(${program} PRIVATE MPI::MPI_CXX)
    add_dependencies(unit-tests ${program})
  endforeach()
endif()
add_labelled_tests(unit-tests)
ridgeline_untimed(kernel_suite unit-tests)
add_subdirectory(files)
add_gpu_test(Gpu.Files $<TARGET_FILE:file-tests-cuda>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  # No CPU has both of these instruction sets.
  add_executable(impossible-cpu support/empty_main.cpp ../backends/host/isa_guard.cpp)
  target_compile_options(impossible-cpu PRIVATE -mavx512f -mxop)
  add_dependencies(unit-tests impossible-cpu)
endif()

if(RIDGELINE_INSTALL AND NOT RIDGELINE_SANITIZE)
  set(check "${CMAKE_CURRENT_SOURCE_DIR}/package/check")
  foreach(step archive kernel stencils gallery suite mistaken incomplete application flags flags-clang fetched released clean)
    add_test(NAME Package.${step} COMMAND "${check}" ${step} "${PROJECT_BINARY_DIR}")
    set_tests_properties(Package.${step} PROPERTIES LABELS package)
  endforeach()
  foreach(step kernel stencils gallery application)
    add_gpu_test(Gpu.Package.${step} "${check}" ${step}-gpu "${PROJECT_BINARY_DIR}")
  endforeach()
  get_target_property(kokkos ridgeline_kokkos_host KOKKOS_DIR)
  set(files "${CMAKE_CURRENT_SOURCE_DIR}/package/files")
  add_test(NAME Package.files COMMAND "${files}" installed "${CMAKE_CURRENT_BINARY_DIR}/outside/moved" "${kokkos}")
  add_test(NAME Package.files-fetched COMMAND "${files}" fetched "${PROJECT_SOURCE_DIR}" "${kokkos}")
  set_tests_properties(Package.files Package.files-fetched PROPERTIES LABELS package)
  set_tests_properties(Package.archive PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(Package.clean PROPERTIES FIXTURES_CLEANUP installed)
  set_tests_properties(Package.kernel Package.incomplete Package.application Package.fetched
    Package.flags Package.flags-clang Package.released Package.stencils Package.suite Package.mistaken
    Package.gallery Package.files Gpu.Package.stencils Gpu.Package.gallery Gpu.Package.application PROPERTIES FIXTURES_REQUIRED installed)
  set_tests_properties(Package.flags-clang PROPERTIES SKIP_RETURN_CODE 77)
  set_tests_properties(Package.kernel PROPERTIES FIXTURES_SETUP example)
  set_tests_properties(Gpu.Package.kernel PROPERTIES FIXTURES_REQUIRED "installed;example")
endif()

if(NOT RIDGELINE_SANITIZE)
  set(includes "$<TARGET_PROPERTY:kernel-tests-host,INCLUDE_DIRECTORIES>")
  add_test(NAME Schemes.EachMistakeIsOneCompileError COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/mistaken-schemes" "${CMAKE_CXX_COMPILER}" -fopenmp "-I$<JOIN:${includes},;-I>")
  set_tests_properties(Schemes.EachMistakeIsOneCompileError PROPERTIES LABELS package)
  add_test(NAME Layers.PlantedFaultsAreNamed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/layers")
  get_target_property(kokkos ridgeline_kokkos_host KOKKOS_DIR)
  add_test(NAME FirstLook COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/first-look" "${PROJECT_BINARY_DIR}" "${kokkos}")
  set_tests_properties(FirstLook PROPERTIES RUN_SERIAL ON LABELS package)
  foreach(case march install unknown-gpu old-cmake)
    add_test(NAME Configure.${case}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/configure" ${case} "${PROJECT_BINARY_DIR}" "${kokkos}")
    set_tests_properties(Configure.${case} PROPERTIES SKIP_RETURN_CODE 77 LABELS package)
  endforeach()
endif()

# The examples are built only by the tests above. This gives scripts/lint their compile commands.
set(spmv "${CMAKE_CURRENT_BINARY_DIR}/spmv_example.cpp")
file(CONFIGURE OUTPUT "${spmv}" CONTENT
  "#include \"${PROJECT_SOURCE_DIR}/examples/spmv/spmv.hpp\"\nconst bool added = ridgeline::register_kernel<ridgeline::Spmv>();\n")
add_library(examples OBJECT EXCLUDE_FROM_ALL "${spmv}" ../examples/application/heat.cpp)
target_link_libraries(examples PRIVATE ridgeline::kernels ridgeline_kind_host)
set(gallery "${CMAKE_CURRENT_BINARY_DIR}/gallery_example.cpp")
file(CONFIGURE OUTPUT "${gallery}" CONTENT "#include \"${PROJECT_SOURCE_DIR}/examples/gallery/models.hpp\"
const bool listed = ridgeline::register_kernel<gallery::Benchmark<gallery::models::CahnHilliard>>();\n")
target_sources(examples PRIVATE "${gallery}")
foreach(name fdtd seismic shallow_water cahn_hilliard lattice_boltzmann)  # each has a main
  add_library(gallery_${name} OBJECT EXCLUDE_FROM_ALL ../examples/gallery/${name}.cpp ../examples/gallery/plain/${name}.cpp)
  target_link_libraries(gallery_${name} PRIVATE ridgeline::kernels ridgeline::files ridgeline_kind_host)
endforeach()
