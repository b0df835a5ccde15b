#include "ridgeline/tests/support/command.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "ridgeline/core/results_file.hpp"

namespace ridgeline::test {

std::string single_thread_backend() {
#ifdef RIDGELINE_HAS_SERIAL
  return "serial";
#else
  return "openmp";
#endif
}

void CommandTest::SetUp() {
  std::string pattern = (std::filesystem::temp_directory_path() / "ridgeline-test-XXXXXX").string();
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  directory_ = pattern;
  const std::filesystem::path tests = std::filesystem::canonical("/proc/self/exe").parent_path();
  setenv("RIDGELINE_TESTS", tests.c_str(), 1);
  setenv("SINGLE", single_thread_backend().c_str(), 1);
  setenv("CPUS", has_serial() ? "serial,openmp" : "openmp", 1);
  setenv("DATA", RIDGELINE_TEST_DATA, 1);
  setenv("RIDGELINE_TEST_DIRECTORY", pattern.c_str(), 1);
}

void CommandTest::TearDown() {
  std::filesystem::remove_all(directory_);
}

Outcome CommandTest::shell(const std::string& line) const {
  write(".script",
        "export PATH=\"$RIDGELINE_TESTS/../bin:$PATH\" FAULTY=\"$RIDGELINE_TESTS/faulty-worker\"\n"
        "export RIDGELINE_TUNING=\"$PWD/tuning.json\"\n"
        "unset OMP_NUM_THREADS OMP_PROC_BIND OMP_PLACES\n" +
            line + "\n");
  const int status = std::system("cd \"$RIDGELINE_TEST_DIRECTORY\" && bash .script >.out 2>.err");
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

Results CommandTest::run(const std::string& arguments, int status,
                         const std::string& variables) const {
  const Outcome outcome =
      shell(variables + " ridgeline run --min-time 0.002 --json rows.json " + arguments);
  EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
  return read_results(path("rows.json"));
}

std::string CommandTest::python_with(const std::string& module) const {
  // The distribution's packages are for its own Python, which need not be first on the PATH.
  const std::string import = " -c 'import " + module + "'";
  for (const char* python : {"python3", "/usr/bin/python3"}) {
    if (shell(python + import).status == 0) return python;
  }
  return "";
}

std::string CommandTest::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name)).rdbuf();
  return content.str();
}

void CommandTest::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name)) << content;
}

}  // namespace ridgeline::test
