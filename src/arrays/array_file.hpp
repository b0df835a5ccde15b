// Arrays that lie raw in a file, read and written a block at a time.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "ridgeline/core/box.hpp"
#include "ridgeline/core/precision.hpp"

namespace ridgeline {

inline constexpr bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

struct ArrayFile {
  std::string path;
  std::int64_t offset = 0;  ///< Of the first element.
  std::vector<std::int64_t> shape;
  char kind = 'f';  ///< f for a float, i and u for signed and unsigned integers, b for bool.
  int word_bytes = 8;
  bool swapped = false;  ///< Its byte order is not this machine's.
  bool fortran_order = false;

  /// The number of its elements.
  std::int64_t size() const;
};

/// "(3, 4)", as NumPy prints it.
std::string shape_text(const std::vector<std::int64_t>& shape);

/// Opens a plain file. Throws std::runtime_error with only the cause.
std::ifstream open_to_read(const std::string& path);

/// Throws in the same way if the file ends before the array does.
void check_length(const ArrayFile& array);

/// "f32" if there are floats of at most that size and nothing else but bools; otherwise "f64".
Precision natural_precision(const std::vector<ArrayFile>& inputs);

bool is_readable_type(char kind, int word_bytes);

/// Converts a block of an array of up to three axes to T, which is float or double.
template <class T>
void read_region(const ArrayFile& array, const Region<T>& region);

/// The same for a whole array of any number of axes, in C order.
template <class T>
void read_array(const ArrayFile& array, T* target);

/// What a format puts before and after an array of floats in C order.
struct Frame {
  std::string head, tail;
  int word_bytes;
};

/// Arrays are written this many cells at a time.
inline constexpr std::int64_t chunk_cells = 1 << 20;

inline std::int64_t chunks_of(const Box& box) {
  return (box.cells() + chunk_cells - 1) / chunk_cells;
}

/// One chunk of a region's cells in C order, as floats of `word_bytes`. Empty past the last.
template <class T>
std::vector<char> pack_chunk(const Region<T>& region, std::int64_t chunk, int word_bytes);

/// Writes a region as a whole file. Throws std::system_error.
template <class T>
void write_array(const std::string& path, const Frame& frame, const Region<T>& region);

}  // namespace ridgeline
