#pragma once

#include <set>
#include <string>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

struct PickedTake {
  std::size_t index = 0;  ///< Among its file's clips.
  std::string name;
  std::string alias;  ///< Empty unless it was one of several takes, and has been renamed.
};

/// Chooses and names the takes in the files of one `animations` entry. A file's only take, and one
/// named `mixamo.com`, is named after the file.
class TakePicker {
 public:
  explicit TakePicker(const AnimationsRequest& entry) : entry_(entry) {}

  std::vector<PickedTake> pick(const source::Model& moves);
  /// Reports each pattern of `only` that no take has matched so far.
  void report_unmatched(Diagnostics& diagnostics) const;

 private:
  const AnimationsRequest& entry_;
  std::set<std::string> names_;
};

/// Whether they differ by no more than exporters' rounding.
bool are_close(const source::Transform& a, const source::Transform& b);

/// Whether two clips of a model animate the same joints in the same way.
bool is_same_take(const source::Model& model, const source::Clip& a, const source::Clip& b);

}  // namespace animkiln::importers
