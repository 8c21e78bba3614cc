#pragma once

#include <animkiln/asset.h>
#include <animkiln/result.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace animkiln {

class Bundle;

/// One asset as a bundle stores it. Each kind has an `encode` that makes one from a description.
struct EncodedAsset {
  AssetKind kind{};
  std::vector<std::byte> bytes{};
  /// The oldest bundle format whose runtimes read it correctly.
  std::uint32_t format_version = 1;
};

/// Makes a bundle in code, the same way that the baker does:
///
///     BundleBuilder builder;
///     builder.add("arc", encode(SplineDesc{.points = points}));
///     auto bundle = builder.finish();
class ANIMKILN_API BundleBuilder {
 public:
  /// `model` names the model that a clip or a mesh belongs to.
  void add(std::string name, EncodedAsset asset, std::string model = {});

  /// Empties the builder. Fails on a repeated name, an asset that does not pass its checks, or a
  /// bundle past the size limit. The bytes do not depend on the order of the calls to `add`.
  Result<Bundle> finish(std::string_view label = "bundle");

 private:
  struct Entry {
    std::string model;
    std::string name;
    EncodedAsset asset;
  };
  std::vector<Entry> entries_;
};

}  // namespace animkiln
