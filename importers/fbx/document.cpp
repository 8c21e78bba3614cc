#include "importers/fbx/document.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "importers/diagnostics/diagnostics.h"
#include "importers/fbx/ascii.h"
#include "importers/fbx/binary.h"

namespace animkiln::importers::fbx {
namespace {

constexpr int oldest_version = 7100;
constexpr std::size_t memory_limit = std::size_t{640} << 20;
constexpr std::size_t longest_array = std::size_t{1} << 24;
// An array is decoded again for each object that shares it, which must not take for ever.
constexpr std::size_t decoding_limit = std::size_t{1} << 29;

[[noreturn]] void refuse_too_large(const std::string& file, std::string message) {
  refuse("too-large", {file}, std::move(message),
         "Split it: export long takes and dense meshes to files of their own.");
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record none;
  for (const Record& record : children) {
    if (record.name == child) return record;
  }
  return none;
}

double Record::number(std::size_t index, double fallback) const {
  if (index >= values.size()) return fallback;
  const Value& value = values[index];
  return value.kind == Value::Kind::integer || value.kind == Value::Kind::real ? value.real
                                                                               : fallback;
}

std::int64_t Record::integer(std::size_t index, std::int64_t fallback) const {
  if (index >= values.size()) return fallback;
  const Value& value = values[index];
  if (value.kind == Value::Kind::integer) return value.integer;
  const bool fits = value.kind == Value::Kind::real && std::abs(value.real) < 9e18;
  return fits ? static_cast<std::int64_t>(value.real) : fallback;
}

std::string_view Record::string(std::size_t index) const {
  const bool is_string = index < values.size() && values[index].kind == Value::Kind::string;
  return is_string ? values[index].bytes : std::string_view();
}

Document::Document(std::string file, std::string_view bytes)
    : file_(std::move(file)), binary_(starts_as_binary(bytes)) {
  if (binary_) {
    const BinaryHeader header = read_binary_header(*this, bytes);
    accept_version(header.version);
    big_endian_ = header.big_endian;
    root_ = parse_binary(*this, bytes, header);
  } else if (starts_as_ascii(bytes)) {
    // An older ASCII file follows other rules, so its version must be known before it is parsed.
    if (const auto stated = ascii_version(bytes)) accept_version(*stated);
    root_ = parse_ascii(*this, bytes);
    // Text can be cut between two sections and still parse.
    if (!root_["Objects"] || !root_["Connections"]) refuse_truncated();
    accept_version(root_["FBXHeaderExtension"]["FBXVersion"].integer(0, version_));
  } else {
    refuse("wrong-format", {file_}, "this is not an FBX file",
           "Export it again as FBX, or give it the extension of its real format.");
  }
}

void Document::accept_version(std::int64_t version) {
  if (version <= 0 || version > 99999) refuse_damaged("it states no possible version");
  if (version < oldest_version) {
    refuse("unsupported-version", {file_},
           fmt::format("FBX version {} is too old; {} is the oldest that can be read", version,
                       oldest_version),
           "Export it as FBX 2011 or newer.");
  }
  version_ = static_cast<int>(version);
}

std::vector<double> Document::numbers(const Record& record) {
  const Value first = record.values.empty() ? Value() : record.values.front();
  const bool is_array =
      first.kind == Value::Kind::binary_array || first.kind == Value::Kind::ascii_array;
  const std::size_t count = is_array ? first.integer : record.values.size();
  if (count > longest_array) {
    refuse_too_large(file_, fmt::format("the array {} has {} numbers, and the limit is {}",
                                        record.name, count, longest_array));
  }
  decoded_ += count + 16;
  if (decoded_ > decoding_limit) refuse_too_large(file_, "its objects use too many numbers");

  if (first.kind == Value::Kind::binary_array) return decode_binary_array(first, big_endian_);
  if (first.kind == Value::Kind::ascii_array) {
    auto decoded = decode_ascii_array(first);
    if (!decoded) refuse_damaged(fmt::format("the array {} holds what is no number", record.name));
    return *std::move(decoded);
  }
  std::vector<double> plain(count);
  for (std::size_t i = 0; i < count; ++i) plain[i] = record.number(i);
  return plain;
}

void Document::spend(std::size_t count, std::size_t bytes_each) {
  if (bytes_each > 0 && count > (memory_limit - spent_) / bytes_each) {
    refuse_too_large(
        file_, fmt::format("reading it would take more than {} MiB of memory", memory_limit >> 20));
  }
  spent_ += count * bytes_each;
}

void Document::Loan::spend(std::size_t count, std::size_t bytes_each) {
  document_.spend(count, bytes_each);
  bytes_ += count * bytes_each;
}

std::vector<double> Document::Loan::numbers(const Record& record) {
  std::vector<double> decoded = document_.numbers(record);
  spend(decoded.size(), sizeof(double));
  return decoded;
}

void Document::refuse_damaged(const std::string& cause) const {
  refuse("damaged-file", {file_}, "the file is damaged: " + cause, "Export it again.");
}

void Document::refuse_truncated() const {
  refuse("truncated-file", {file_}, "the file is cut off: it ends before its data does",
         "Copy, download or export it again.");
}

}  // namespace animkiln::importers::fbx
