#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Finds the joints or clips that settings name. One that is not there is an error, with the
/// nearest names. The items must outlive it.
class NameIndex {
 public:
  /// `kind` is "joint" or "clip".
  template <class Named>
  NameIndex(const std::vector<Named>& items, std::string_view kind, std::string file,
            Diagnostics& diagnostics)
      : kind_(kind), file_(std::move(file)), diagnostics_(diagnostics) {
    for (const Named& item : items) add(item.name);
  }

  void add(std::string_view name);
  bool contains(std::string_view name) const { return indices_.contains(name); }
  std::optional<std::size_t> find(const Placed<std::string>& name) const;
  /// Marks the items that the patterns match. An exact name stands for itself alone.
  std::vector<bool> match(const std::vector<Placed<std::string>>& patterns) const;

 private:
  void report_unknown(const Placed<std::string>& name) const;

  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::string_view kind_;
  std::string file_;
  Diagnostics& diagnostics_;
};

/// Where to report a setting. One from the command line has no place but the model's file.
inline Place place_or(const Place& place, const std::string& file) {
  return place.file.empty() ? Place{file} : place;
}

}  // namespace animkiln::importers
