// The tracer's GPU side: CUPTI's activity records, as events. The driver loads this library through
// CUDA_INJECTION64_PATH, so it sees hand-written CUDA and vendor libraries as well as Kokkos.
#include <cupti.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string>
#include <thread>

#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {
namespace {

// Newer records only add fields after those that are read here.
#if CUDA_VERSION >= 12000
using KernelRecord = CUpti_ActivityKernel9;
#else
using KernelRecord = CUpti_ActivityKernel7;
#endif
using CopyRecord = CUpti_ActivityMemcpy5;
using MemoryRecord = CUpti_ActivityMemory3;

constexpr std::size_t buffer_bytes = 1 << 20;
constexpr std::chrono::milliseconds flush_period{100};

template <class Record>
Event timed(const Record& source, Kind kind, std::string_view name) {
  Event event{static_cast<std::int64_t>(source.start), static_cast<std::int64_t>(source.end), 0,
              kind, name_of(name)};
  event.link = source.correlationId;
  return event;
}

void count_dropped(std::size_t records) {
  if (records > 0)
    edit_header([&](Header& header) { header.dropped += static_cast<std::int64_t>(records); });
}

/// A forced flush also hands over work that never ran.
void record_on_gpu(Event event, std::uint32_t stream) {
  event.thread = stream;
  event.start == 0 || event.end == 0 ? count_dropped(1) : void(record(event));
}

void take_kernel(const KernelRecord& kernel) {
  const auto shape = [](int x, int y, int z) {
    return std::to_string(x) + (y > 1 || z > 1 ? "x" + std::to_string(y) : "") +
           (z > 1 ? "x" + std::to_string(z) : "");
  };
  Event event = timed(kernel, Kind::gpu_kernel, kernel.name != nullptr ? kernel.name : "");
  event.detail = name_of("grid " + shape(kernel.gridX, kernel.gridY, kernel.gridZ) + ", block " +
                         shape(kernel.blockX, kernel.blockY, kernel.blockZ));
  record_on_gpu(event, kernel.streamId);
}

const char* direction_of(int kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return "host to GPU";
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return "GPU to host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return "host to host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return "GPU to another GPU";
    default:
      return "within the GPU";
  }
}

template <class Record>
void take_copy(const Record& copy) {
  Event event = timed(copy, Kind::gpu_copy, direction_of(copy.copyKind));
  event.bytes = static_cast<std::int64_t>(copy.bytes);
  record_on_gpu(event, copy.streamId);
}

void take_call(const CUpti_ActivityAPI& call) {
  const char* full = "";
  cuptiGetCallbackName(call.kind == CUPTI_ACTIVITY_KIND_DRIVER ? CUPTI_CB_DOMAIN_DRIVER_API
                                                               : CUPTI_CB_DOMAIN_RUNTIME_API,
                       call.cbid, &full);
  const std::string_view name = full;
  Event event = timed(call, Kind::api, name.substr(0, name.rfind("_v")));  // as in cudaMalloc_v3020
  event.thread = call.threadId;
  record(event);
}

void take_memory(const MemoryRecord& memory) {
  if (memory.memoryKind != CUPTI_ACTIVITY_MEMORY_KIND_DEVICE) return;
  const auto time = static_cast<std::int64_t>(memory.timestamp);
  const auto bytes = static_cast<std::int64_t>(memory.bytes);
  const bool released = memory.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE;
  record({time, time, released ? -bytes : bytes, Kind::allocation, name_of("GPU, by CUDA")});
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *bytes = buffer_bytes;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t filled) {
  for (CUpti_Activity* item = nullptr;
       cuptiActivityGetNextRecord(buffer, filled, &item) == CUPTI_SUCCESS;) {
    switch (item->kind) {
      case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        take_kernel(*reinterpret_cast<KernelRecord*>(item));
        break;
      case CUPTI_ACTIVITY_KIND_MEMCPY:
        take_copy(*reinterpret_cast<CopyRecord*>(item));
        break;
      case CUPTI_ACTIVITY_KIND_MEMCPY2:
        take_copy(*reinterpret_cast<CUpti_ActivityMemcpyPtoP4*>(item));
        break;
      case CUPTI_ACTIVITY_KIND_MEMORY2:
        take_memory(*reinterpret_cast<MemoryRecord*>(item));
        break;
      case CUPTI_ACTIVITY_KIND_RUNTIME:
      case CUPTI_ACTIVITY_KIND_DRIVER:
        take_call(*reinterpret_cast<CUpti_ActivityAPI*>(item));
        break;
      default:
        break;
    }
  }
  std::free(buffer);
  std::size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  count_dropped(dropped);
}

std::mutex flushing;
bool exited = false;
pid_t owner = 0;

/// CUPTI keeps records until a buffer is full, and a crash would take them with it.
void flush_until_exit() {
  while (true) {
    std::this_thread::sleep_for(flush_period);
    const std::lock_guard lock(flushing);
    if (exited) return;
    cuptiActivityFlushAll(0);
  }
}

void flush_at_exit() {
  if (getpid() != owner) return;
  const std::lock_guard lock(flushing);
  exited = true;
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

bool start() {
  cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  CUptiResult status =
      cuptiActivityRegisterTimestampCallback([] { return static_cast<std::uint64_t>(now()); });
  if (status == CUPTI_SUCCESS) status = cuptiActivityRegisterCallbacks(lend_buffer, take_buffer);
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMORY2, CUPTI_ACTIVITY_KIND_RUNTIME,
        CUPTI_ACTIVITY_KIND_DRIVER}) {
    if (status == CUPTI_SUCCESS) status = cuptiActivityEnable(kind);
  }
  if (status != CUPTI_SUCCESS) {
    const char* cause = "unknown";
    cuptiGetResultString(status, &cause);
    warn(std::string("the trace has no GPU records: ") + cause);
    return false;
  }
  owner = getpid();
  std::atexit(flush_at_exit);
  std::thread(flush_until_exit).detach();
  return true;
}

}  // namespace

extern "C" bool ridgeline_trace_gpu() {
  static const bool started = start();
  return started;
}

/// The driver calls this as it starts.
extern "C" int InitializeInjection() {
  ridgeline_trace_gpu();
  return 1;
}

}  // namespace ridgeline::trace
