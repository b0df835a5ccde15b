#include "ridgeline/backends/cuda/counters.hpp"

#if !defined(RIDGELINE_CUPTI) || !__has_include(<cupti_range_profiler.h>)
namespace ridgeline::cuda {

CacheFigures count_gpu_caches(int /*device*/, const std::function<void()>& /*prepare*/,
                              const std::function<void()>& /*run*/) {
  return unavailable_figures(
      "this CUDA toolkit lacks CUPTI's range profiler; build with CUPTI 12.6.80 or newer");
}

}  // namespace ridgeline::cuda
#else

#include <cuda_runtime_api.h>
#include <cupti.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "ridgeline/backends/cuda/counter_faults.hpp"
#include "ridgeline/core/lists.hpp"

namespace ridgeline::cuda {
namespace {

struct CounterFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void check(CUptiResult status, const char* call) {
  if (status == CUPTI_SUCCESS) return;
  const char* name = "an unknown error";
  cuptiGetResultString(status, &name);
  throw CounterFault(explain_counter_fault(call, name));
}

// CUPTI's calls each take a struct that starts with its own size and a null pointer.
#define PARAMETERS(Type, name) \
  Type name{};                 \
  (name).structSize = Type##_STRUCT_SIZE
#define CALL(function, ...) check(function(__VA_ARGS__), #function)

enum Metric {
  l1_hits,
  l1_misses,
  l1_sectors,
  l2_hits,
  l2_misses,
  l2_sectors,
  dram,
  load_sectors,
  load_requests,
  warps,
  local_loads,
  local_stores,
  metric_count
};
constexpr std::array<const char*, metric_count> metric_names{
    "l1tex__t_sectors_lookup_hit.sum",
    "l1tex__t_sectors_lookup_miss.sum",
    "l1tex__t_sectors.sum",
    "lts__t_sectors_lookup_hit.sum",
    "lts__t_sectors_lookup_miss.sum",
    "lts__t_sectors_srcunit_tex.sum",
    "dram__bytes.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "sm__warps_active.avg.pct_of_peak_sustained_active",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"};
constexpr double sector_bytes = 32;

/// Works out the passes that the metrics need, and their values from what was counted.
class MetricSet {
 public:
  explicit MetricSet(int device) {
    PARAMETERS(CUpti_Profiler_Initialize_Params, start);
    CALL(cuptiProfilerInitialize, &start);
    PARAMETERS(CUpti_Device_GetChipName_Params, chip);
    chip.deviceIndex = static_cast<std::size_t>(device);
    CALL(cuptiDeviceGetChipName, &chip);
    PARAMETERS(CUpti_Profiler_GetCounterAvailability_Params, availability);
    CALL(cuptiProfilerGetCounterAvailability, &availability);
    std::vector<std::uint8_t> available(availability.counterAvailabilityImageSize);
    availability.pCounterAvailabilityImage = available.data();
    CALL(cuptiProfilerGetCounterAvailability, &availability);

    PARAMETERS(CUpti_Profiler_Host_Initialize_Params, host);
    host.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    host.pChipName = chip.pChipName;
    host.pCounterAvailabilityImage = available.data();
    CALL(cuptiProfilerHostInitialize, &host);
    host_ = host.pHostObject;  // lives as long as the worker

    // One by one, since a GPU may lack some: integrated ones have no DRAM of their own.
    for (const char* name : metric_names) {
      PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add);
      add.pHostObject = host_;
      add.ppMetricNames = &name;
      add.numMetrics = 1;
      const CUptiResult status = cuptiProfilerHostConfigAddMetrics(&add);
      (status == CUPTI_SUCCESS ? accepted_ : refused_).push_back(name);
      if (refused_.size() == metric_names.size())
        check(status, "cuptiProfilerHostConfigAddMetrics");
    }
    PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, size);
    size.pHostObject = host_;
    CALL(cuptiProfilerHostGetConfigImageSize, &size);
    configuration_.resize(size.configImageSize);
    PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, image);
    image.pHostObject = host_;
    image.configImageSize = configuration_.size();
    image.pConfigImage = configuration_.data();
    CALL(cuptiProfilerHostGetConfigImage, &image);
  }

  const std::vector<std::uint8_t>& configuration() const { return configuration_; }

  const std::vector<const char*>& accepted() const { return accepted_; }
  const std::vector<const char*>& refused() const { return refused_; }

  /// NaN for those that were refused.
  std::array<double, metric_count> evaluate(const std::vector<std::uint8_t>& counted) const {
    std::array<double, metric_count> values{};
    values.fill(NAN);
    for (int metric = 0; metric < metric_count; ++metric) {
      const char* name = metric_names.at(metric);
      if (!contains(accepted_, name)) continue;
      PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, evaluation);
      evaluation.pHostObject = host_;
      evaluation.pCounterDataImage = counted.data();
      evaluation.counterDataImageSize = counted.size();
      evaluation.ppMetricNames = &name;
      evaluation.numMetrics = 1;
      evaluation.pMetricValues = &values.at(metric);
      CALL(cuptiProfilerHostEvaluateToGpuValues, &evaluation);
    }
    return values;
  }

 private:
  CUpti_Profiler_Host_Object* host_ = nullptr;
  std::vector<const char*> accepted_, refused_;
  std::vector<std::uint8_t> configuration_;
};

void disable(CUpti_RangeProfiler_Object* profiler) {
  PARAMETERS(CUpti_RangeProfiler_Disable_Params, parameters);
  parameters.pRangeProfilerObject = profiler;
  cuptiRangeProfilerDisable(&parameters);
}

/// One range spans the whole run, which we replay ourselves. So the hardware does the summing, hit
/// rates are weighted by traffic, and each launch finds the caches as the one before left them.
std::vector<std::uint8_t> count_range(const MetricSet& metrics,
                                      const std::function<void()>& prepare,
                                      const std::function<void()>& run) {
  PARAMETERS(CUpti_RangeProfiler_Enable_Params, enable);
  CALL(cuptiRangeProfilerEnable, &enable);
  const std::unique_ptr<CUpti_RangeProfiler_Object, decltype(&disable)> profiler(
      enable.pRangeProfilerObject, disable);
#define PROFILER_PARAMETERS(Call, name)                  \
  PARAMETERS(CUpti_RangeProfiler_##Call##_Params, name); \
  (name).pRangeProfilerObject = profiler.get()

  PROFILER_PARAMETERS(GetCounterDataSize, size);
  std::vector<const char*> names = metrics.accepted();
  size.pMetricNames = names.data();
  size.numMetrics = names.size();
  size.maxNumOfRanges = size.maxNumRangeTreeNodes = 1;
  CALL(cuptiRangeProfilerGetCounterDataSize, &size);
  std::vector<std::uint8_t> counted(size.counterDataSize);
  PROFILER_PARAMETERS(CounterDataImage_Initialize, image);
  image.counterDataSize = counted.size();
  image.pCounterData = counted.data();
  CALL(cuptiRangeProfilerCounterDataImageInitialize, &image);

  PROFILER_PARAMETERS(SetConfig, configuration);
  configuration.configSize = metrics.configuration().size();
  configuration.pConfig = metrics.configuration().data();
  configuration.counterDataImageSize = counted.size();
  configuration.pCounterDataImage = counted.data();
  configuration.range = CUPTI_UserRange;
  configuration.replayMode = CUPTI_UserReplay;
  configuration.maxRangesPerPass = 1;
  configuration.numNestingLevels = configuration.minNestingLevel =
      configuration.targetNestingLevel = 1;
  CALL(cuptiRangeProfilerSetConfig, &configuration);

  PROFILER_PARAMETERS(Start, start);
  PROFILER_PARAMETERS(PushRange, push);
  PROFILER_PARAMETERS(PopRange, pop);
  PROFILER_PARAMETERS(Stop, stop);
  push.pRangeName = "row";
  for (int pass = 0; stop.isAllPassSubmitted == 0; ++pass) {
    if (pass == 64) throw CounterFault("CUPTI never finished its passes");
    CALL(cuptiRangeProfilerStart, &start);
    prepare();
    CALL(cuptiRangeProfilerPushRange, &push);
    run();
    CALL(cuptiRangeProfilerPopRange, &pop);
    CALL(cuptiRangeProfilerStop, &stop);
  }
  PROFILER_PARAMETERS(DecodeData, decode);
  CALL(cuptiRangeProfilerDecodeData, &decode);
  return counted;
}

// CUPTI hands over its records of launches through plain functions, perhaps on a thread of its own.
struct LaunchLog {
  std::mutex mutex;
  std::int64_t launches = 0;
  std::uint64_t total = 0, longest = 0;  // in nanoseconds
  LaunchFigures figures;
} launch_log;

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = std::size_t{1} << 20U;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::lock_guard<std::mutex> lock(launch_log.mutex);
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    const std::uint64_t duration = kernel.end - kernel.start;
    ++launch_log.launches;
    launch_log.total += duration;
    if (duration <= launch_log.longest) continue;
    launch_log.longest = duration;
    launch_log.figures = {
        std::int64_t{kernel.gridX} * kernel.gridY * kernel.gridZ,
        std::int64_t{kernel.blockX} * kernel.blockY * kernel.blockZ, kernel.registersPerThread,
        kernel.staticSharedMemory + kernel.dynamicSharedMemory, kernel.localMemoryPerThread};
  }
  std::free(buffer);
}

void note_launches(const std::function<void()>& run, CacheFigures& figures) {
  launch_log.launches = 0;
  launch_log.total = launch_log.longest = 0;
  CALL(cuptiActivityRegisterCallbacks, lend_buffer, read_buffer);
  CALL(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  run();
  CALL(cuptiActivityDisable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  CALL(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard<std::mutex> lock(launch_log.mutex);
  if (launch_log.launches == 0) return;
  figures.launches = launch_log.launches;
  figures.kernel_seconds = 1e-9 * static_cast<double>(launch_log.total);
  figures.launch = launch_log.figures;
}

}  // namespace

CacheFigures count_gpu_caches(int device, const std::function<void()>& prepare,
                              const std::function<void()>& run) {
  try {
    CacheFigures figures;
    prepare();
    note_launches(run, figures);
    static const MetricSet metrics(device);
    const auto values = metrics.evaluate(count_range(metrics, prepare, run));
    const auto value = [&](Metric metric, double factor) {
      return std::isfinite(values[metric]) ? std::optional(values[metric] * factor) : std::nullopt;
    };
    figures.source = CacheSource::measured;
    figures.l1_hit_rate = hit_rate(value(l1_misses, 1), values[l1_hits] + values[l1_misses]);
    // The profiler moves a megabyte or two through L2 itself, which would swamp a tiny kernel.
    const double lookups = values[l2_hits] + values[l2_misses];
    const bool swamped = lookups * sector_bytes < 2e7 && lookups > 3 * values[l2_sectors];
    if (!swamped)
      figures.ll_hit_rate = figures.l2_hit_rate = hit_rate(value(l2_misses, 1), lookups);
    if (swamped)
      figures.reason = "the profiler's own traffic would swamp a small kernel's L2 hit rate";
    if (!metrics.refused().empty()) {
      figures.reason =
          fmt::format("this GPU does not count {}", fmt::join(metrics.refused(), ", "));
    }
    figures.l1_bytes = value(l1_sectors, sector_bytes);
    figures.ll_bytes = figures.l2_bytes = value(l2_sectors, sector_bytes);
    figures.dram_bytes = value(dram, 1);
    if (const auto stored = value(local_stores, sector_bytes))
      figures.local_bytes = *stored + value(local_loads, sector_bytes).value_or(0);
    figures.occupancy = value(warps, 0.01);
    if (values[load_requests] > 0)
      figures.sectors_per_request = value(load_sectors, 1 / values[load_requests]);
    return figures;
  } catch (const CounterFault& fault) {
    return unavailable_figures(fault.what());
  }
}

}  // namespace ridgeline::cuda
#endif
