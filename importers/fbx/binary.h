#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "importers/fbx/document.h"

namespace animkiln::importers::fbx {

struct BinaryHeader {
  std::uint32_t version = 0;
  bool big_endian = false;
};

bool starts_as_binary(std::string_view bytes);
BinaryHeader read_binary_header(const Document& document, std::string_view bytes);
/// Also checks every compressed array, whether or not it will be used.
Record parse_binary(Document& document, std::string_view bytes, BinaryHeader header);
std::vector<double> decode_binary_array(const Value& array, bool big_endian);

}  // namespace animkiln::importers::fbx
