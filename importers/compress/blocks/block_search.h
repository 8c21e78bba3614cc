#pragma once

#include <vector>

#include "importers/compress/blocks/block_source.h"

namespace animkiln::importers {

/// Each takes about twice as long as the one before, for fewer bytes.
enum class Effort : std::uint8_t { quick, moderate, thorough };

/// Looks for the cheapest codings of a block's channels that keep every joint within the tolerance.
/// It encodes parent first, against the decoded parent, and judges by the true error alone.
class BlockSearch {
 public:
  /// Starts from the most exact codings. A joint that misses the source's tolerance even so is
  /// still held to `ceiling`, in metres, if it can be.
  BlockSearch(BlockSource& source, float ceiling);

  /// The least errors that the block's segments allow.
  const TrackErrors& least_errors() const { return least_errors_; }

  void minimize(Effort effort);

  BlockContent content();

 private:
  /// Encodes a joint into its spare matrix, under its parent's current one, and returns its error.
  float encode_joint(std::size_t joint, BlockContent* content = nullptr);
  void code_channels(std::size_t joint, std::size_t first, std::size_t count, ConstRows wanted,
                     BlockContent* content);
  float encode_morph(std::size_t channel, BlockContent* content = nullptr);
  /// Keeps the new matrices of these joints if all are within their limits.
  bool passes(std::size_t first, std::size_t end);
  bool try_coding(std::size_t channel, Coding coding);
  bool try_cheaper(std::size_t channel);
  float find_passing_share();
  void choose_morph(std::size_t channel);
  Rows matrix(std::size_t joint);

  BlockSource& source_;
  std::size_t joints_;
  std::vector<Coding> codings_;
  std::vector<float> limits_;
  TrackErrors least_errors_;
  std::size_t effort_left_ = 0;  ///< In joints encoded. It bounds the work on long chains.

  RowTable matrices_;  ///< Two for each joint: the current one, and a spare for trials.
  std::vector<std::uint8_t> current_;
  RowTable wanted_;
  RowTable decoded_;
};

}  // namespace animkiln::importers
