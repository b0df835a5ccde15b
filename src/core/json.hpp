// Ridgeline's types as JSON. Each lists its fields once, for reading and for writing.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "ridgeline/core/record.hpp"
#include "ridgeline/core/trace_summary.hpp"

namespace ridgeline {

using Json = nlohmann::ordered_json;

/// Strict JSON whatever the values: NaN becomes null, broken UTF-8 is replaced, and every control
/// character is escaped.
std::string json_text(const Json& json, int indent = -1);

inline constexpr std::size_t largest_saved_mebibytes = 512;

class FieldWriter {
 public:
  explicit FieldWriter(Json& json) : json_(json) {}

  template <class T>
  void operator()(const char* key, const T& value) const {
    json_[key] = value;
  }
  template <class T>
  void operator()(const char* key, const std::optional<T>& value) const {
    json_[key] = value ? Json(*value) : Json();
  }
  template <class T>
  void required(const char* key, const T& value) const {
    (*this)(key, value);
  }

 private:
  Json& json_;
};

/// A missing or null field keeps its default unless it is required. Errors name the field.
class FieldReader {
 public:
  explicit FieldReader(const Json& json) : json_(json) {
    if (!json.is_object()) throw std::runtime_error("is not an object");
  }

  template <class T>
  void operator()(const char* key, T& value) const {
    if (has(key)) required(key, value);
  }
  template <class T>
  void operator()(const char* key, std::optional<T>& value) const {
    if (has(key)) required(key, value.emplace());
  }
  template <class T>
  void required(const char* key, T& value) const {
    try {
      if (!has(key)) throw std::runtime_error("is missing");
      json_[key].get_to(value);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& fault) {
      throw std::runtime_error("'" + std::string(key) + "' " + fault.what());
    }
  }

 private:
  bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }
  const Json& json_;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_DECLARE_JSON(Type)           \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value)

/// Follow with a body that names each member in FIELD or REQUIRED.
#define RIDGELINE_JSON_FIELDS(Type)                        \
  template <class Field, class Value>                      \
  void fields_of_##Type(const Field& field, Value& value); \
  void to_json(Json& json, const Type& value) {            \
    fields_of_##Type(FieldWriter(json), value);            \
  }                                                        \
  void from_json(const Json& json, Type& value) {          \
    fields_of_##Type(FieldReader(json), value);            \
  }                                                        \
  template <class Field, class Value>                      \
  void fields_of_##Type(const Field& field, Value& value)
// NOLINTEND(bugprone-macro-parentheses)
#define FIELD(member) field(#member, value.member)
#define REQUIRED(member) field.required(#member, value.member)

RIDGELINE_DECLARE_JSON(Status);
RIDGELINE_DECLARE_JSON(Role);
RIDGELINE_DECLARE_JSON(Memory);
RIDGELINE_DECLARE_JSON(Precision);
RIDGELINE_DECLARE_JSON(Warning::Kind);
RIDGELINE_DECLARE_JSON(Warning);
RIDGELINE_DECLARE_JSON(Problem);
RIDGELINE_DECLARE_JSON(Backend);
RIDGELINE_DECLARE_JSON(Record);
RIDGELINE_DECLARE_JSON(Context);
RIDGELINE_DECLARE_JSON(TraceSummary);

}  // namespace ridgeline
