#include "importers/bake/bundle_file.h"

namespace animkiln::importers {

std::string cause_of(const Error& error, const std::string& file) {
  const std::string prefix = file + ": ";
  return error.message.substr(error.message.starts_with(prefix) ? prefix.size() : 0);
}

std::optional<Bundle> open_verified_bundle(const std::string& path, Diagnostics& diagnostics) {
  const Result<Bundle> bundle = Bundle::open(path);
  if (!bundle) {
    diagnostics.error("bad-bundle", {path}, "the file " + cause_of(bundle.error(), path),
                      "Name a bundle that this version of `animkiln bake` wrote.");
    return std::nullopt;
  }
  if (const Result<> whole = bundle->verify(); !whole) {
    diagnostics.error("damaged-bundle", {path}, cause_of(whole.error(), path),
                      "Bake it again, and copy it as a binary file.");
    return std::nullopt;
  }
  return *bundle;
}

}  // namespace animkiln::importers
