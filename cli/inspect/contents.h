#pragma once

#include <animkiln/bundle.h>

#include <string>

// What `dump` prints.
namespace animkiln::cli {

std::string contents_as_json(const Bundle& bundle);
std::string contents_as_text(const Bundle& bundle);

}  // namespace animkiln::cli
