#include "ridgeline/arrays/array_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <system_error>
#include <tuple>

#include "ridgeline/core/problem.hpp"

namespace ridgeline {
namespace {

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : id_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (id_ < 0) fail("cannot open '" + path + "'");
  }
  ~Descriptor() { close(id_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int id() const { return id_; }

  void write_all(const char* bytes, std::size_t count) const {
    while (count > 0) {
      const ssize_t written = write(id_, bytes, count);
      if (written < 0 && errno == EINTR) continue;
      if (written < 0) fail("cannot write the output");
      bytes += written, count -= static_cast<std::size_t>(written);
    }
  }

 private:
  int id_;
};

/// IEEE binary16.
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float size = exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0
                           ? std::ldexp(static_cast<float>(fraction), -24)
                           : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
    return bits >> 15 == 0 ? size : -size;
  }
  explicit operator double() const { return static_cast<float>(*this); }
};

/// Any byte but zero is true.
struct Truth {
  std::uint8_t byte;

  explicit operator float() const { return byte != 0 ? 1 : 0; }
  explicit operator double() const { return static_cast<float>(*this); }
};

template <class Word>
constexpr char kind_of = std::is_same_v<Word, Truth> ? 'b'
                         : !std::is_integral_v<Word> ? 'f'
                         : std::is_signed_v<Word>    ? 'i'
                                                     : 'u';

/// Calls `visit` with a value of the type that a file's elements have, if it is one that we read.
template <class Visit>
bool visit_type(char kind, int word_bytes, const Visit& visit) {
  const auto attempt = [&](auto word) {
    if (kind_of<decltype(word)> != kind || static_cast<int>(sizeof word) != word_bytes)
      return false;
    visit(word);
    return true;
  };
  return std::apply(
      [&](auto... words) { return (attempt(words) || ...); },
      std::tuple<Truth, Half, float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                 std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>());
}

template <class Word>
Word load(const char* bytes, bool swapped) {
  std::array<char, sizeof(Word)> turned{};
  if (swapped) std::reverse_copy(bytes, bytes + sizeof(Word), turned.begin());
  Word word{};
  std::memcpy(&word, swapped ? turned.data() : bytes, sizeof word);
  return word;
}

/// An array's file, mapped into memory.
class MappedArray {
 public:
  explicit MappedArray(const ArrayFile& array)
      : array_(array),
        length_(static_cast<std::size_t>(array.offset + array.size() * array.word_bytes)),
        start_(mmap(nullptr, length_, PROT_READ, MAP_PRIVATE, Descriptor(array.path, O_RDONLY).id(),
                    0)) {
    if (start_ == MAP_FAILED)
      fail("cannot read '" + array.path + "'");  // NOLINT(performance-no-int-to-ptr)
  }
  ~MappedArray() { munmap(start_, length_); }
  MappedArray(const MappedArray&) = delete;
  MappedArray& operator=(const MappedArray&) = delete;

  /// Fills a region whose cell (0, 0, 0) is element `origin` of the file.
  template <class T>
  void read(std::int64_t origin, const Triple& strides, const Region<T>& region) const {
    visit_type(array_.kind, array_.word_bytes,
               [&](auto word) { this->convert<decltype(word)>(origin, strides, region); });
  }

 private:
  template <class Word, class T>
  void convert(std::int64_t origin, const Triple& strides, const Region<T>& region) const {
    const char* const elements = static_cast<const char*>(start_) + array_.offset;
    const Box& box = region.box;
    // A transposition goes in narrow strips, whose lines in the file stay in cache.
    const std::int64_t strip = strides[2] > 1 ? 16 : box.extent(2);
    for (std::int64_t start = 0; start < box.extent(2); start += strip) {
      const std::int64_t end = std::min(start + strip, box.extent(2));
      for (std::int64_t z = box.first[0]; z < box.last[0]; ++z) {
        for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
          T* const row = region.row(z, y);
          const std::int64_t first =
              origin + z * strides[0] + y * strides[1] + box.first[2] * strides[2];
          for (std::int64_t x = start; x < end; ++x) {
            row[x] = static_cast<T>(
                load<Word>(elements + (first + x * strides[2]) * sizeof(Word), array_.swapped));
          }
        }
      }
    }
  }

  const ArrayFile& array_;
  std::size_t length_;
  void* start_;
};

/// In elements, for each axis.
std::vector<std::int64_t> strides_of(const ArrayFile& array) {
  std::vector<std::int64_t> strides(array.shape.size());
  std::int64_t inner = 1;
  for (std::size_t count = 0; count < strides.size(); ++count) {
    const std::size_t axis = array.fortran_order ? count : strides.size() - 1 - count;
    strides[axis] = inner;
    inner *= array.shape[axis];
  }
  return strides;
}

template <class Word, class T>
std::vector<char> pack_as(const Region<T>& region, std::int64_t first, std::int64_t last) {
  std::vector<char> bytes((last - first) * sizeof(Word));
  char* target = bytes.data();
  const Box& box = region.box;
  const std::int64_t ny = box.extent(1), nx = box.extent(2);
  for (std::int64_t row = first / nx; row * nx < last; ++row) {
    const T* const cells = region.row(box.first[0] + row / ny, box.first[1] + row % ny);
    const std::int64_t end = std::min(nx, last - row * nx);
    for (std::int64_t x = std::max<std::int64_t>(0, first - row * nx); x < end; ++x) {
      const auto word = static_cast<Word>(cells[x]);
      std::memcpy(target, &word, sizeof word);
      target += sizeof word;
    }
  }
  return bytes;
}

}  // namespace

std::int64_t ArrayFile::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

std::string shape_text(const std::vector<std::int64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::ifstream open_to_read(const std::string& path) {
  std::error_code fault;
  const auto status = std::filesystem::status(path, fault);
  if (fault) throw std::runtime_error(fault.message());
  if (!is_regular_file(status))
    throw std::runtime_error("it is a directory, a pipe or a device, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::strerror(errno));
  return file;
}

void check_length(const ArrayFile& array) {
  const auto held =
      static_cast<std::int64_t>(std::filesystem::file_size(array.path)) - array.offset;
  std::string promised = "more than 2^63";
  try {
    Count bytes = array.word_bytes;
    for (const std::int64_t extent : array.shape) bytes = bytes * extent;
    if (bytes.value() <= held) return;
    promised = std::to_string(bytes.value());
  } catch (const std::overflow_error&) {
  }
  throw std::runtime_error(
      fmt::format("it is truncated: its header promises shape {}, which is {} bytes, but {} follow",
                  shape_text(array.shape), promised, held));
}

Precision natural_precision(const std::vector<ArrayFile>& inputs) {
  bool any_float = false;
  for (const ArrayFile& array : inputs) {
    if (array.kind == 'b') continue;
    if (array.kind != 'f' || array.word_bytes > 4) return Precision::f64;
    any_float = true;
  }
  return any_float ? Precision::f32 : Precision::f64;
}

bool is_readable_type(char kind, int word_bytes) {
  return visit_type(kind, word_bytes, [](auto /*word*/) {});
}

template <class T>
void read_region(const ArrayFile& array, const Region<T>& region) {
  if (region.box.cells() == 0) return;
  MappedArray(array).read(0, as_triple(strides_of(array)), region);
}

template <class T>
void read_array(const ArrayFile& array, T* target) {
  if (array.size() == 0) return;
  const MappedArray file(array);
  const std::vector<std::int64_t> strides = strides_of(array);
  // A block is the last three axes.
  const auto leading = std::max<std::size_t>(array.shape.size(), 3) - 3;
  const auto last_three = [&](const std::vector<std::int64_t>& values) {
    return as_triple({values.begin() + static_cast<std::ptrdiff_t>(leading), values.end()});
  };
  const Triple extents = last_three(array.shape), block_strides = last_three(strides);
  const std::int64_t cells = Box{{}, extents}.cells();
  for (std::int64_t block = 0; block * cells < array.size(); ++block) {
    std::int64_t origin = 0, rest = block;
    for (std::size_t axis = leading; axis-- > 0; rest /= array.shape[axis])
      origin += rest % array.shape[axis] * strides[axis];
    file.read(origin, block_strides, whole_region(target + block * cells, extents));
  }
}

template <class T>
std::vector<char> pack_chunk(const Region<T>& region, std::int64_t chunk, int word_bytes) {
  const std::int64_t first = chunk * chunk_cells,
                     last = std::min(first + chunk_cells, region.box.cells());
  if (first >= last) return {};
  return word_bytes == 4 ? pack_as<float>(region, first, last)
                         : pack_as<double>(region, first, last);
}

template <class T>
void write_array(const std::string& path, const Frame& frame, const Region<T>& region) {
  const Descriptor file(path, O_WRONLY | O_CREAT | O_TRUNC);
  file.write_all(frame.head.data(), frame.head.size());
  for (std::int64_t chunk = 0; chunk < chunks_of(region.box); ++chunk) {
    const std::vector<char> bytes = pack_chunk(region, chunk, frame.word_bytes);
    file.write_all(bytes.data(), bytes.size());
  }
  file.write_all(frame.tail.data(), frame.tail.size());
  if (fsync(file.id()) != 0) fail("cannot write the output");
}

template void read_region(const ArrayFile&, const Region<float>&);
template void read_region(const ArrayFile&, const Region<double>&);
template void read_array(const ArrayFile&, float*);
template void read_array(const ArrayFile&, double*);
template std::vector<char> pack_chunk(const Region<float>&, std::int64_t, int);
template std::vector<char> pack_chunk(const Region<double>&, std::int64_t, int);
template void write_array(const std::string&, const Frame&, const Region<float>&);
template void write_array(const std::string&, const Frame&, const Region<double>&);

}  // namespace ridgeline
