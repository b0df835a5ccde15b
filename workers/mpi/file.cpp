#include "ridgeline/workers/mpi/file.hpp"

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "ridgeline/workers/mpi/world.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& cause) {
  throw std::runtime_error("cannot write the output: " + cause);
}

void check(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  fail(text.data());
}

template <class Bytes>
std::int64_t count_nonzero(const Bytes& bytes) {
  return std::count_if(bytes.begin(), bytes.end(), [](char byte) { return byte != 0; });
}

/// Returns how many of the bytes are not zero.
std::int64_t write_text(MPI_File file, MPI_Offset offset, const std::string& text) {
  check(MPI_File_write_at(file, offset, text.data(), static_cast<int>(text.size()), MPI_BYTE,
                          MPI_STATUS_IGNORE));
  return count_nonzero(text);
}

/// Open MPI's collective writes report success on a full disk. What they lose leaves the file
/// short, or zeros in it, so each rank reads a share back. `nonzero` counts such bytes that this
/// rank wrote.
void check_complete(const std::string& path, std::int64_t length, std::int64_t nonzero) {
  MPI_Barrier(MPI_COMM_WORLD);
  const World& world = World::current();
  const std::int64_t share = length / world.size + 1,
                     end = std::min(length, share * (world.rank + 1));
  std::ifstream file(path, std::ios::binary);
  std::vector<char> bytes;
  for (std::int64_t at = share * world.rank; at < end; at += chunk_cells) {
    bytes.resize(std::min(chunk_cells, end - at));
    if (!file.seekg(at).read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
      fail("its end is missing; the disk may be full");
    nonzero -= count_nonzero(bytes);
  }
  MPI_Allreduce(MPI_IN_PLACE, &nonzero, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (nonzero != 0) fail("a part is missing; the disk may be full");
}

/// Makes the file show this rank only its own block.
void view_block(MPI_File file, MPI_Offset start, MPI_Datatype word, const Triple& extents,
                const Box& box) {
  const auto ints = [](const Triple& values) {
    return std::array{static_cast<int>(values[0]), static_cast<int>(values[1]),
                      static_cast<int>(values[2])};
  };
  MPI_Datatype block = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(3, ints(extents).data(), ints(box.extents()).data(),
                           ints(box.first).data(), MPI_ORDER_C, word, &block);
  MPI_Type_commit(&block);
  check(MPI_File_set_view(file, start, word, block, "native", MPI_INFO_NULL));
  MPI_Type_free(&block);
}

}  // namespace

// An exception leaves the file open: closing is collective, and the job is about to be aborted.
template <class T>
void write_collectively(const std::string& path, const Frame& frame, const Triple& extents,
                        const Region<T>& block) {
  // ROMIO takes whatever precedes a colon in a path for the name of a file system.
  const fs::path home = fs::current_path(), name = "." / fs::path(path).filename();
  fs::current_path(fs::path(path).parent_path());
  MPI_File file = MPI_FILE_NULL;
  check(MPI_File_open(MPI_COMM_WORLD, name.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY,
                      MPI_INFO_NULL, &file));

  const auto start = static_cast<MPI_Offset>(frame.head.size());
  const MPI_Offset end = start + Box{{}, extents}.cells() * frame.word_bytes;
  std::int64_t nonzero = 0;
  if (World::current().rank == 0) {
    nonzero += write_text(file, 0, frame.head);
    nonzero += write_text(file, end, frame.tail);
  }
  MPI_Datatype word = frame.word_bytes == 4 ? MPI_FLOAT : MPI_DOUBLE;
  view_block(file, start, word, extents, block.box);
  std::int64_t chunks = chunks_of(block.box);
  MPI_Allreduce(MPI_IN_PLACE, &chunks, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  for (std::int64_t chunk = 0; chunk < chunks; ++chunk) {
    const std::vector<char> bytes = pack_chunk(block, chunk, frame.word_bytes);
    const int count = static_cast<int>(bytes.size()) / frame.word_bytes;
    check(MPI_File_write_all(file, bytes.data(), count, word, MPI_STATUS_IGNORE));
    nonzero += count_nonzero(bytes);
  }
  check(MPI_File_sync(file));
  check(MPI_File_close(&file));
  fs::current_path(home);
  check_complete(path, end + static_cast<std::int64_t>(frame.tail.size()), nonzero);
}

template void write_collectively(const std::string&, const Frame&, const Triple&,
                                 const Region<float>&);
template void write_collectively(const std::string&, const Frame&, const Triple&,
                                 const Region<double>&);

}  // namespace ridgeline
