#include "ridgeline/core/protocol.hpp"

#include <string_view>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"

namespace ridgeline {

constexpr std::string_view reply_marker = "@ridgeline ";

void to_json(Json& json, const Path& path) {
  json = std::vector<unsigned char>(path.begin(), path.end());
}
void from_json(const Json& json, Path& path) {
  const auto bytes = json.get<std::vector<unsigned char>>();
  path.assign(bytes.begin(), bytes.end());
}

RIDGELINE_JSON_FIELDS(Selection) {
  FIELD(kernels), FIELD(backends), FIELD(variants), FIELD(precisions), FIELD(shapes), FIELD(sizes);
  FIELD(threads), FIELD(steps), FIELD(size_ceilings), FIELD(add_ceilings), FIELD(sweep);
  FIELD(tuning), FIELD(memory), FIELD(ranks), FIELD(weak), FIELD(grid), FIELD(unsized);
  FIELD(layouts), FIELD(batches), FIELD(models);
}

RIDGELINE_JSON_FIELDS(Settings) {
  FIELD(pass), FIELD(min_time), FIELD(time_limit), FIELD(cold), FIELD(grid);
}

RIDGELINE_JSON_FIELDS(Job) {
  FIELD(kernel), FIELD(variant), FIELD(precision), FIELD(shape), FIELD(size), FIELD(memory);
  FIELD(ranks), field("layout", value.size.layout), field("batch", value.size.batch);
}

RIDGELINE_JSON_FIELDS(DiffusionParameters) {
  FIELD(kappa), FIELD(dt), FIELD(spacing);
}

RIDGELINE_JSON_FIELDS(Wall) {
  FIELD(kind), FIELD(values);
}

RIDGELINE_JSON_FIELDS(Walls) {
  FIELD(low), FIELD(high);
}

RIDGELINE_JSON_FIELDS(Task) {
  FIELD(kernel), FIELD(variant), FIELD(precision), FIELD(inputs), FIELD(shape), FIELD(staging);
  FIELD(as_vti), FIELD(parameters), FIELD(steps), FIELD(snapshot_every), FIELD(first_step);
  FIELD(walls), FIELD(source), FIELD(kappas), FIELD(sources), FIELD(output_precision);
  FIELD(until), FIELD(start_time);
}

RIDGELINE_JSON_FIELDS(Progress) {
  FIELD(steps), FIELD(time), FIELD(seconds), FIELD(file), FIELD(error), FIELD(done),
      FIELD(warnings);
}

RIDGELINE_JSON_FIELDS(Request) {
  REQUIRED(version), FIELD(device), FIELD(plan), FIELD(backend), FIELD(threads), FIELD(jobs);
  FIELD(settings), FIELD(task), FIELD(ranks), FIELD(groups);
}

RIDGELINE_JSON_FIELDS(VariantInfo) {
  FIELD(name), FIELD(backend), FIELD(precision), FIELD(role), FIELD(opt_in), FIELD(shapes);
}

RIDGELINE_JSON_FIELDS(KernelInfo) {
  FIELD(name), FIELD(summary), FIELD(axes), FIELD(is_ceiling), FIELD(variants);
}

RIDGELINE_JSON_FIELDS(Plan) {
  FIELD(backends), FIELD(kernels), FIELD(rows), FIELD(refusal), FIELD(free_host_bytes);
}

RIDGELINE_JSON_FIELDS(Reply) {
  FIELD(plan), FIELD(timing), FIELD(row), FIELD(progress), FIELD(job), FIELD(provisional);
}

std::string encode(const Request& request) {
  return json_text(request);
}

Request decode_request(const std::string& text) {
  Request request;
  try {
    Json::parse(text).get_to(request);
  } catch (const std::exception&) {
    throw UsageError("this is a worker; start it through the ridgeline command");
  }
  if (request.version != protocol_version) {
    throw UsageError("this worker was built for another version of ridgeline; rebuild it");
  }
  return request;
}

std::string encode(const Reply& reply) {
  return std::string(reply_marker) + json_text(reply);
}

std::optional<Reply> decode_reply(const std::string& line) {
  if (line.compare(0, reply_marker.size(), reply_marker) != 0) return std::nullopt;
  const Json json = Json::parse(line.substr(reply_marker.size()), nullptr, false);
  if (json.is_discarded()) return std::nullopt;
  return json.get<Reply>();
}

}  // namespace ridgeline
