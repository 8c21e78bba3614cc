#pragma once

#include <animkiln/bundle_builder.h>

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/definitions/context.h"
#include "importers/io/input_files.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// The definitions files of one bake. Add every file, ask for the models, prepare them, then build.
/// Each step reports all that it finds, and none throws.
class Definitions {
 public:
  Definitions(InputFiles& files, Diagnostics& diagnostics, bool holds_images = false);

  /// Parses a file and all that it includes. A file is read once, however often it is named.
  void add_file(const std::string& path);

  /// The `models` of every file. Each starts as `defaults`, which holds the command line's
  /// settings. A model whose entry has an error is left out.
  std::vector<ModelRequest> model_requests(const ModelRequest& defaults = {});

  /// Adds what the matchers need to the requests of the whole bake.
  void add_matcher_needs(std::span<ModelRequest> requests) const;

  /// Checks every other section and, if the files have no error, adds their assets to `builder`.
  /// `models` are all the bake's that could be prepared. Only matchers sample their clips.
  void build(std::span<const source::Model> models, BundleBuilder& builder);

  /// For a test to watch which keys and words are asked for.
  definitions::Report& report() { return report_; }

 private:
  void load(const std::string& path, const definitions::Field& named_by);
  bool within(std::size_t count, std::size_t limit, std::string_view things,
              const definitions::Field& field);
  void add_images(BundleBuilder& builder);
  void read_root(const definitions::Field& root);
  void include(const definitions::Field& pattern);

  InputFiles& files_;
  Diagnostics& diagnostics_;
  bool holds_images_;
  definitions::Report report_;
  definitions::Context context_;
  std::vector<std::unique_ptr<const JsonTree>> documents_;
  std::set<std::string> loaded_;
  /// The chain of includes that is being read: each file's identity, and its path as named.
  std::vector<std::pair<std::string, std::string>> open_;
  std::size_t bytes_ = 0;
  std::size_t items_ = 0;
  std::size_t includes_ = 0;
};

}  // namespace animkiln::importers
