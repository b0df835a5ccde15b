// Cache figures for CPU rows that have no counters, from Valgrind's cache simulator.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

/// A cache as "bytes,ways,line". Valgrind needs a power of two of sets, so any excess becomes ways.
std::string simulated_geometry(const CacheLevel& cache);

/// Fills in the rates and traffic from one of callgrind's files. Throws if it holds no counts.
void read_callgrind(std::istream& file, int line_bytes, CacheFigures& figures);

/// The figures of three levels from two passes, with the last cache and with the second, less those
/// that a problem which was cut from that of `row` cannot give.
CacheFigures join_passes(CacheFigures last, const CacheFigures& second, const Record& row,
                         const std::vector<CacheLevel>& caches);

/// A simulation's figures where the counters gave none.
CacheFigures fill_in(CacheFigures counted, CacheFigures simulated);

/// Simulates each correct CPU row that lacks figures. `rows` follow the schedule's
/// order.
void simulate_caches(const Schedule& schedule, std::vector<Record>& rows);

}  // namespace ridgeline
