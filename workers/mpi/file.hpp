// One file from the blocks of all ranks. MPI-IO knows what each file system needs for that: on NFS,
// plain writes from two machines to one page overwrite each other.
#pragma once

#include "ridgeline/arrays/array_file.hpp"

namespace ridgeline {

/// Every rank calls it with its own block of an array of `extents`. Throws std::runtime_error.
template <class T>
void write_collectively(const std::string& path, const Frame& frame, const Triple& extents,
                        const Region<T>& block);

}  // namespace ridgeline
