#include "ridgeline/arrays/npy.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <map>
#include <string_view>

#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 1 << 20;

[[noreturn]] void refuse(const std::string& cause) {
  throw std::runtime_error(cause);
}

std::string take(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(count))) {
    refuse("it is truncated within its header");
  }
  return bytes;
}

std::string read_header(std::istream& file) {
  std::string start(magic.size(), '\0');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(static_cast<std::size_t>(file.gcount()));
  if (start.rfind("PK", 0) == 0)
    refuse("it is a zip archive (.npz); save one array with numpy.save");
  if (start != magic.substr(0, start.size())) refuse("it is not a .npy file");
  const int major = static_cast<unsigned char>(take(file, 2)[0]);
  if (major < 1 || major > 3) refuse(fmt::format("it has format version {}, not 1 to 3", major));
  const std::string digits = take(file, major == 1 ? 2 : 4);
  std::size_t length = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    length = length * 256 + static_cast<unsigned char>(*digit);
  }
  if (length > longest_header) refuse(fmt::format("its header claims {} bytes", length));
  return take(file, length);
}

void skip(std::string_view& text, const char* letters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
}

/// The header is a Python dictionary. This is what follows a key, to the header's end.
std::string_view value_of(std::string_view header, const std::string& key) {
  for (const char* quote : {"'", "\""}) {
    const std::size_t start = header.find(quote + key + quote);
    if (start == std::string_view::npos) continue;
    header.remove_prefix(start + key.size() + 2);
    skip(header, " :");
    if (!header.empty()) return header;
  }
  refuse("its header has no '" + key + "'");
}

/// A kind and a size in bytes, such as "f8", for NumPy's other ways to write one.
std::string type_code(const std::string& type) {
  static const std::map<std::string, std::string> others{
      {"?", "b1"},      {"bool", "b1"}, {"e", "f2"},      {"half", "f2"},  {"f", "f4"},
      {"single", "f4"}, {"d", "f8"},    {"double", "f8"}, {"float", "f8"}, {"b", "i1"},
      {"h", "i2"},      {"i", "i4"},    {"l", "i8"},      {"q", "i8"},     {"int", "i8"},
      {"B", "u1"},      {"H", "u2"},    {"I", "u4"},      {"L", "u8"},     {"Q", "u8"}};
  if (const auto found = others.find(type); found != others.end()) return found->second;
  for (const std::string name : {"float", "int", "uint"}) {
    for (const int bytes : {1, 2, 4, 8}) {
      if (type == name + std::to_string(8 * bytes)) return name[0] + std::to_string(bytes);
    }
  }
  return type;
}

void read_type(std::string_view value, ArrayFile& array) {
  const std::string type(value[0] == '[' ? "structured"
                                         : value.substr(1, value.find(value[0], 1) - 1));
  const std::string code = type_code(type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0));
  if (code.size() != 2 || !is_readable_type(code[0], code[1] - '0')) {
    const std::size_t kind = std::string_view("cOUSMmf").find(code[0]);
    const std::array names{
        "complex", "object", "text", "bytes", "datetime", "timedelta", "a float of another size"};
    refuse(fmt::format("its dtype is {}{}; use float16, float32, float64, bool or an integer type",
                       type.substr(0, 20),
                       kind < names.size() ? fmt::format(" ({})", names.at(kind)) : ""));
  }
  array.kind = code[0];
  array.word_bytes = code[1] - '0';
  array.swapped = type[0] == (little_endian ? '>' : '<');
}

std::vector<std::int64_t> read_shape(std::string_view value) {
  std::vector<std::int64_t> shape;
  if (value[0] != '(') refuse("its header's shape is damaged");
  value.remove_prefix(1);
  for (skip(value, " "); value.substr(0, 1) != ")"; skip(value, "L, ")) {  // Python 2 wrote 3L
    std::int64_t extent = 0;
    const auto [end, fault] = std::from_chars(value.data(), value.data() + value.size(), extent);
    if (fault != std::errc() || extent < 0) refuse("its header's shape is damaged");
    value.remove_prefix(static_cast<std::size_t>(end - value.data()));
    shape.push_back(extent);
    if (shape.size() > 64) refuse("its header claims more than 64 axes");
  }
  return shape;
}

}  // namespace

ArrayFile open_npy(const std::string& path) {
  try {
    std::ifstream file = open_to_read(path);
    const std::string header = read_header(file);
    ArrayFile array;
    array.path = path;
    array.offset = file.tellg();
    read_type(value_of(header, "descr"), array);
    array.shape = read_shape(value_of(header, "shape"));
    const std::string_view order = value_of(header, "fortran_order");
    array.fortran_order = order.substr(0, 4) == "True";
    if (!array.fortran_order && order.substr(0, 5) != "False")
      refuse("its header's order is damaged");
    check_length(array);
    return array;
  } catch (const std::runtime_error& fault) {
    throw UsageError("cannot read '" + path + "': " + fault.what());
  }
}

Frame npy_frame(const std::vector<std::int64_t>& shape, int word_bytes) {
  std::string header = fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': {}, }}",
                                   little_endian ? '<' : '>', word_bytes, shape_text(shape));
  // The data start at a multiple of 64 bytes.
  header.append(63 - (magic.size() + 4 + header.size()) % 64, ' ') += '\n';
  const std::string lead{1, 0, static_cast<char>(header.size() % 256),
                         static_cast<char>(header.size() / 256)};
  return {std::string(magic) + lead + header, "", word_bytes};
}

}  // namespace ridgeline
