#include "ridgeline/kernels/tuning/file.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "ridgeline/core/json_file.hpp"
#include "ridgeline/core/notes.hpp"

namespace ridgeline {

constexpr int tuning_version = 1;

std::vector<TuningEntry> read_tuning(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return {};
  std::vector<TuningEntry> entries;
  try {
    const std::string text = read_json_text<nlohmann::json>(path, 16);
    if (text.empty()) return {};  // `tune` has made it, and is about to fill it
    const auto json = nlohmann::json::parse(text);
    if (json.at("tuning_version") != tuning_version) {
      throw std::runtime_error("it has version " + excerpt(json["tuning_version"].dump(), 40) +
                               ", not " + std::to_string(tuning_version));
    }
    for (const auto& item : json.at("winners").get<std::vector<nlohmann::json>>()) {
      entries.push_back({{item.at("device"), item.at("kernel"), item.at("variant"),
                          item.at("precision"), item.at("size_class")},
                         item.at("shape"),
                         item.at("among")});
    }
  } catch (const nlohmann::json::exception& fault) {
    throw std::runtime_error(std::string("it is damaged (") + excerpt(fault.what(), 200) + ")");
  }
  return entries;
}

std::string tuning_json(const std::vector<TuningEntry>& entries) {
  auto winners = nlohmann::json::array();
  for (const auto& [key, shape, among] : entries) {
    winners.push_back({{"device", key.device},
                       {"kernel", key.kernel},
                       {"variant", key.variant},
                       {"precision", key.precision},
                       {"size_class", key.size_class},
                       {"shape", shape},
                       {"among", among}});
  }
  return nlohmann::json{{"tuning_version", tuning_version}, {"winners", winners}}.dump(2) + "\n";
}

}  // namespace ridgeline
