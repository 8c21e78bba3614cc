#pragma once

#include <animkiln/image.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers {

/// Gives what `read` gives, with its media type. If that throws a `Refusal`, or the bytes are no
/// sound image, it warns at `place` and gives nothing.
std::optional<ImageDesc> load_image(const std::string& name,
                                    const std::function<std::string()>& read, const Place& place,
                                    Diagnostics& diagnostics);

/// Gives each image a name that no other has, in the order asked for.
class ImageNames {
 public:
  /// `identity` tells images apart. Also says whether it is new.
  std::pair<std::string, bool> name(const std::string& identity, const std::string& wanted);

 private:
  std::map<std::string, std::string> names_;
  std::map<std::string, int> uses_;
};

/// "skin.png" for "C:\art\skin.png".
std::string file_name_of(std::string_view path);

}  // namespace animkiln::importers
