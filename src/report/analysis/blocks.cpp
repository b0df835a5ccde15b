#include "ridgeline/report/analysis/blocks.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "ridgeline/core/units.hpp"

namespace ridgeline {

std::string Block::name_of(const Record& row) const {
  if (row.role == Role::ceiling) {
    if (row.ranks > 1) return row.size.text();
    return to_text(row.precision) + std::string(" ") +
           (row.bytes > 0 ? capacity_text(static_cast<double>(row.footprint.value_or(0)))
                          : row.variant);
  }
  const bool needs_shape = row.shape && with_shapes.count(row.key()) > 0;
  return (needs_shape ? row.variant + " " + *row.shape : row.variant) + row.holding();
}

std::vector<Block> blocks_of(const std::vector<Record>& rows) {
  std::map<std::string, std::size_t> kernel_order;
  std::map<std::tuple<bool, std::size_t, std::string, std::int64_t, std::string>, Block> blocks;
  std::map<RowKey, const Record*> first_of;
  for (const Record& row : rows) {
    const std::size_t order =
        kernel_order.try_emplace(row.kernel, kernel_order.size()).first->second;
    const bool ceiling = row.role == Role::ceiling;
    const std::string title =
        (ceiling ? row.kernel + " ceiling"
                 : fmt::format("{}, {}, {}", row.kernel, to_text(row.precision), row.size.text())) +
        (row.cold ? ", cold caches" : "");
    Block& block = blocks[{ceiling, order, ceiling ? "" : to_text(row.precision),
                           ceiling ? 0 : row.flops, title}];
    block.title = title;
    block.rows.push_back(&row);
    if (first_of.try_emplace(row.key(), &row).first->second->shape != row.shape)
      block.with_shapes.insert(row.key());
  }
  std::vector<Block> list;
  list.reserve(blocks.size());
  for (auto& [key, block] : blocks) list.push_back(std::move(block));
  return list;
}

}  // namespace ridgeline
