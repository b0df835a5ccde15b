#include "ridgeline/core/decomposition.hpp"

#include <gmock/gmock.h>

#include "ridgeline/core/error.hpp"

namespace ridgeline::test {
namespace {

TEST(Decomposition, SlabsCoverEveryCellOnceForAnyRanks) {
  const Box whole{{}, {31, 7, 13}};
  for (int ranks = 1; ranks <= 30; ++ranks) {
    const Decomposition blocks(whole.last, ranks);
    std::vector<int> owners(whole.cells());
    for (int rank = 0; rank < ranks; ++rank) {
      EXPECT_GT(blocks.block(rank).cells(), 0);
      for (const Box& slab : blocks.slabs(rank, 2)) {
        for (std::int64_t at = 0; at < slab.cells(); ++at) {
          const auto [nz, ny, nx] = slab.extents();
          ++owners.at(whole.offset({slab.first[0] + at / nx / ny, slab.first[1] + at / nx % ny,
                                    slab.first[2] + at % nx}));
        }
      }
    }
    EXPECT_THAT(owners, testing::Each(1)) << ranks;
  }
}

TEST(Decomposition, CutsRowsLastAndRefusesEmptyBlocks) {
  EXPECT_EQ(Decomposition({512, 512, 512}, 2).text(), "1x1x2");
  EXPECT_EQ(Decomposition({1, 1, 100}, 4).text(), "4x1x1");
  EXPECT_EQ(Decomposition({512, 512, 512}, 512).text(), "4x8x16");
  EXPECT_THROW(Decomposition({2, 2, 2}, 3), UsageError);
  EXPECT_THROW(Decomposition({9, 9, 9}, 4, {2, 2, 2}), UsageError);
  EXPECT_THAT(weakly_scaled({10}, 6, {1, 2, 3}), testing::ElementsAre(10, 20, 30));
}

}  // namespace
}  // namespace ridgeline::test
