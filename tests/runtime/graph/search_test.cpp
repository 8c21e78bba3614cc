#include "runtime/src/matching/index.h"
#include "tests/runtime/graph/actor.h"
#include "tests/support/assets.h"
#include "tests/support/simd.h"

namespace animkiln::test {
namespace {

/// Takes that wander smoothly, of which the last repeats the first.
MatcherDesc wandering_takes() {
  MatcherDesc desc{.tags = {"odd"}};
  Draws draws{3};
  for (int take = 0; take < 9; ++take) {
    MatcherFrame frame{.tags = static_cast<std::uint32_t>(take % 2)};
    std::vector<MatcherFrame>& frames =
        desc.takes.emplace_back(MatcherTake{std::to_string(take)}).frames;
    for (int i = 0; i < 211; ++i) {
      for (Vec3* v : {&frame.future.offsets[2], &frame.future.facings[0], frame.ankles.data(),
                      &frame.hip_velocity})
        *v += Vec3{draws.real(-1, 1), draws.real(-1, 1), draws.real(-1, 1)};
      frame.may_be_chosen = i < 200;
      frames.push_back(frame);
    }
  }
  desc.takes.push_back(desc.takes.front());
  return desc;
}

TEST_CASE("matcher: the search finds the first of the cheapest frames that it may choose") {
  Assets assets;
  const Matcher matcher = assets.make<Matcher>(wandering_takes());
  const detail::MatchIndex index(matcher);
  on_each_simd_target([&] {
    Draws draws{4};
    for (int i = 0; i < 40; ++i) {
      detail::MatchQuery query{index.features_of(draws.below(matcher.frame_count()))};
      for (float& value : query.features) value += draws.real(-1, 1);
      (i % 2 == 0 ? query.required_tags : query.excluded_tags) = i % 4 / 2;
      const auto skipped = static_cast<std::uint32_t>(draws.below(2000));
      query.skipped[0] = {skipped, skipped + 100};

      std::uint32_t cheapest = detail::no_frame;
      double least = 1e30;
      for (std::uint32_t frame = 0; frame < matcher.frame_count(); ++frame) {
        const bool is_odd = frame / 211 % 2 == 1 && frame < 9 * 211;
        if (frame % 211 >= 200 || frame - skipped < 100 || (i % 4 == 2 && !is_odd) ||
            (i % 4 == 3 && is_odd))
          continue;
        double cost = 0;
        const detail::Features values = index.features_of(frame);
        for (std::size_t k = 0; k < values.size(); ++k)
          cost += std::pow(double{values[k]} - query.features[k], 2);
        if (cost < least) least = cost, cheapest = frame;
      }
      const detail::Match found = search(index, query, {});
      CHECK(found.frame == cheapest);
      CHECK(search(index, query, {7, found.cost}).frame == 7);
    }
  });
}

TEST_CASE("matcher: each group is scaled to its weight, and a constant one is ignored") {
  Assets assets;
  const Matcher matcher = assets.make<Matcher>(wandering_takes());
  const detail::MatchIndex index(matcher);
  const auto mean_deviation = [&](std::size_t first, std::size_t size) {
    double sum = 0;
    for (std::size_t k = first; k < first + size; ++k) {
      double squares = 0;
      for (std::size_t frame = 0; frame < matcher.frame_count(); ++frame)
        squares += std::pow(index.features_of(frame)[k], 2);
      sum += std::sqrt(squares / matcher.frame_count());
    }
    return sum / size;
  };
  CHECK(mean_deviation(0, 6) == doctest::Approx(1));
  CHECK(mean_deviation(6, 6) == doctest::Approx(1.5));
  CHECK(mean_deviation(12, 3) == doctest::Approx(0.75));
  CHECK(mean_deviation(15, 3) == 0);
  CHECK(refusal(MatcherDesc{.takes = {{"empty"}}}) == doctest::Contains("frames in each"));
}

}  // namespace
}  // namespace animkiln::test
