#pragma once

#include <animkiln/bundle.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/definitions/definitions.h"
#include "importers/source/model.h"
#include "tests/support/near.h"
#include "tests/support/paths.h"

namespace animkiln::test {

/// What the definitions reader makes of a file, given models that are already prepared.
struct ReadDefinitions {
  std::vector<Diagnostic> diagnostics;
  std::vector<importers::ModelRequest> requests;
  std::optional<Bundle> bundle;  ///< Unless there is an error.

  /// `text` becomes "main.json" in `folder`, beside any files that it includes.
  ReadDefinitions(const ScratchFolder& folder, std::string_view text,
                  const std::vector<source::Model>& models = {}) {
    importers::InputFiles files;
    importers::Diagnostics found;
    importers::Definitions definitions(files, found);
    definitions.add_file(folder.write("main.json", text));
    requests = definitions.model_requests();
    BundleBuilder builder;
    definitions.build(models, builder);
    diagnostics = found.all();
    if (found.error_count() == 0) bundle = must(builder.finish());
  }
  explicit ReadDefinitions(std::string_view text, const std::vector<source::Model>& models = {})
      : ReadDefinitions(ScratchFolder(), text, models) {}

  template <class View>
  View get(std::string_view name) const {
    REQUIRE_MESSAGE(bundle.has_value(), messages());
    return must(bundle->find<View>(name));
  }

  /// Each diagnostic as "line:column code", with commas between.
  std::string places() const {
    std::string text;
    for (const Diagnostic& each : diagnostics) {
      text += (text.empty() ? "" : ", ") + std::to_string(each.place.line) + ':' +
              std::to_string(each.place.column) + ' ' + each.code;
    }
    return text;
  }

  doctest::String messages() const {
    std::string text;
    for (const Diagnostic& each : diagnostics) text += to_string(each) + '\n';
    return text.c_str();
  }
};

}  // namespace animkiln::test
