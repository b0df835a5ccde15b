// Machines that we do not have, on made-up files.
#include <sstream>

#include "ridgeline/backends/host/cpu_name.hpp"
#include "ridgeline/backends/host/limits.hpp"
#include "ridgeline/tests/support/command.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

class Groups : public CommandTest {
 protected:
  Limits limits_with(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, content] : files) {
      std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
      write(name, content);
    }
    write("proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 50 kB\n");
    return read_limits(path(""));
  }
};

TEST_F(Groups, OfVersionTwoAreLimitedFromAbove) {
  const Limits limits = limits_with({{"proc/self/cgroup", "0::/job/step\n"},
                                     {"sys/fs/cgroup/job/cpu.max", "150000 100000\n"},
                                     {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
                                     {"sys/fs/cgroup/job/memory.max", "9000\n"},
                                     {"sys/fs/cgroup/job/memory.stat", "file 7\nanon 1000\n"},
                                     {"sys/fs/cgroup/job/step/memory.max", "max\n"}});
  EXPECT_EQ(limits.cpu_quota, 1.5);
  EXPECT_EQ(limits.free_bytes, 8000);
}

TEST_F(Groups, OfVersionOneCountToo) {
  const Limits limits =
      limits_with({{"proc/self/cgroup", "5:memory:/job\n3:cpu,cpuacct:/docker/hidden\n0::/\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                   {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n"},
                   {"sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 500\n"}});
  EXPECT_EQ(limits.cpu_quota, 2);
  EXPECT_EQ(limits.free_bytes, 6500);
}

TEST_F(Groups, HoldTheirSharedMemoryButNotTheirPageCache) {
  EXPECT_EQ(limits_with({{"proc/self/cgroup", "0::/\n"},
                         {"sys/fs/cgroup/memory.max", "9000\n"},
                         {"sys/fs/cgroup/memory.stat",
                          "anon 1000\nfile 7000\npagetables 20\nshmem_thp 9\nshmem 5000\n"
                          "slab_reclaimable 300\nslab_unreclaimable 40\n"}})
                .free_bytes,
            2940);
  EXPECT_EQ(limits_with({{"proc/self/cgroup", "5:memory:/\n"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"},
                         {"sys/fs/cgroup/memory/memory.stat",
                          "shmem 1\ntotal_cache 6000\ntotal_rss 500\ntotal_shmem 4000\n"}})
                .free_bytes,
            2500);
}

TEST_F(Groups, MaySetNoLimit) {
  const Limits limits = limits_with({{"proc/self/cgroup", "3:cpu:/\n"},
                                     {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                     {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
  EXPECT_FALSE(limits.cpu_quota);
  EXPECT_EQ(limits.free_bytes, 50 * 1024);
}

TEST(Quota, SetsTheThreadsAndTheWarning) {
  Processor cpu = fake_backend("openmp").processor.value();
  cpu.cpu_quota = 2.5;
  EXPECT_EQ(cpu.usable_cores(), 2);
  EXPECT_FALSE(crowding(cpu, 2));
  EXPECT_THAT(crowding(cpu, 3).value_or(""), testing::HasSubstr("quota of 2.5"));
}

TEST(CpuName, TellsArmServersApart) {
  const auto name = [](const char* text) { return cpu_name(std::istringstream(text)); };
  EXPECT_EQ(name("processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n"),
            "Arm Neoverse V2");
  EXPECT_EQ(name("model name\t: ARMv8\nCPU implementer\t: 0xc0\nCPU part\t: 0xac3\n"),
            "Ampere part 0xac3");
  EXPECT_EQ(name("CPU implementer\t: 0x99\nCPU part\t: 0x001\n"), "implementer 0x99 part 0x001");
  EXPECT_EQ(name("model\t\t: 1\nmodel name\t: AMD EPYC\n"), "AMD EPYC");
}

}  // namespace
}  // namespace ridgeline::test
