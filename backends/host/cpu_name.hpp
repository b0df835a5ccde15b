#pragma once

#include <istream>
#include <map>
#include <string>

namespace ridgeline {

/// The processor's name from the text of /proc/cpuinfo, or an empty string. It is part of the
/// tuning key, which applications compute too, and so does without hwloc.
[[gnu::cold]] inline std::string cpu_name(std::istream&& cpuinfo) {
  std::map<std::string, std::string> facts;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos || colon == 0) continue;
    facts[line.substr(0, line.find_last_not_of(" \t", colon - 1) + 1)] = line.substr(colon + 2);
  }
  // Arm processors give only numbers.
  const std::string maker = facts["CPU implementer"];
  const std::string part = facts["CPU part"];
  if (maker.empty()) return facts.count("model name") > 0 ? facts["model name"] : facts["cpu"];
  const std::map<std::string, std::string> makers{
      {"0x41", "Arm"},    {"0x43", "Cavium"},   {"0x46", "Fujitsu"}, {"0x48", "HiSilicon"},
      {"0x4e", "NVIDIA"}, {"0x51", "Qualcomm"}, {"0x61", "Apple"},   {"0xc0", "Ampere"}};
  const std::map<std::string, std::string> parts{{"0x41 0xd0c", "Neoverse N1"},
                                                 {"0x41 0xd40", "Neoverse V1"},
                                                 {"0x41 0xd49", "Neoverse N2"},
                                                 {"0x41 0xd4f", "Neoverse V2"},
                                                 {"0x46 0x001", "A64FX"}};
  return (makers.count(maker) > 0 ? makers.at(maker) : "implementer " + maker) + " " +
         (parts.count(maker + " " + part) > 0 ? parts.at(maker + " " + part) : "part " + part);
}

}  // namespace ridgeline
