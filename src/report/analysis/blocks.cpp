#include "ridgeline/report/analysis/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "ridgeline/core/units.hpp"

namespace ridgeline {

std::string Block::name_of(const Record& row) const {
  if (row.role == Role::ceiling) {
    if (row.ranks > 1) return row.size.text();
    return row.precision + " " +
           (row.bytes > 0 ? capacity_text(static_cast<double>(row.footprint.value_or(0)))
                          : row.variant);
  }
  const bool has_twin = std::any_of(rows.begin(), rows.end(), [&](const Record* other) {
    return other->shape != row.shape && other->key() == row.key();
  });
  return (has_twin && row.shape ? row.variant + " " + *row.shape : row.variant) + row.holding();
}

std::vector<Block> blocks_of(const std::vector<Record>& rows) {
  std::map<std::string, std::size_t> kernel_order;
  std::map<std::tuple<bool, std::size_t, std::string, std::int64_t, std::string>, Block> blocks;
  for (const Record& row : rows) {
    const std::size_t order =
        kernel_order.try_emplace(row.kernel, kernel_order.size()).first->second;
    const bool ceiling = row.role == Role::ceiling;
    const std::string title =
        (ceiling ? row.kernel + " ceiling"
                 : fmt::format("{}, {}, {}", row.kernel, row.precision, row.size.text())) +
        (row.cold ? ", cold caches" : "");
    Block& block =
        blocks[{ceiling, order, ceiling ? "" : row.precision, ceiling ? 0 : row.flops, title}];
    block.title = title;
    block.rows.push_back(&row);
  }
  std::vector<Block> list;
  list.reserve(blocks.size());
  for (auto& [key, block] : blocks) list.push_back(std::move(block));
  return list;
}

}  // namespace ridgeline
