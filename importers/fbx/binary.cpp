#include "importers/fbx/binary.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers::fbx {
namespace {

constexpr std::string_view magic = "Kaydara FBX Binary";
constexpr std::size_t header_bytes = 27;
constexpr std::uint32_t first_wide_version = 7500;
constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::uint64_t inflation_limit = std::uint64_t{1} << 31;

template <class T>
T load(std::string_view from, bool big_endian) {
  std::array<char, sizeof(T)> bytes{};
  std::copy_n(from.begin(), sizeof(T), bytes.begin());
  if (big_endian != (std::endian::native == std::endian::big)) {
    std::reverse(bytes.begin(), bytes.end());
  }
  return std::bit_cast<T>(bytes);
}

template <class T>
void load_all(std::string_view bytes, bool big_endian, std::vector<double>& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = static_cast<double>(load<T>(bytes.substr(i * sizeof(T)), big_endian));
  }
}

std::size_t element_bytes(char type) {
  if (type == 'd' || type == 'l') return 8;
  return type == 'f' || type == 'i' ? 4 : 1;
}

/// How many bytes a stream gives, stopping soon after `expected`; nothing if it is damaged.
std::optional<std::uint64_t> inflate_into(std::string* out, std::string_view packed,
                                          std::uint64_t expected) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) return std::nullopt;
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::array<char, 1 << 15> chunk;
  std::uint64_t total = 0;
  int status = Z_OK;
  while (status == Z_OK && total <= expected) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    status = inflate(&stream, Z_NO_FLUSH);
    const std::size_t given = chunk.size() - stream.avail_out;
    if (out != nullptr) out->append(chunk.data(), given);
    total += given;
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END || total > expected ? std::optional(total) : std::nullopt;
}

class BinaryParser {
 public:
  BinaryParser(Document& document, std::string_view bytes, BinaryHeader header)
      : document_(document), bytes_(bytes), header_(header) {}

  Record parse() {
    Record root;
    while (read_child(root, bytes_.size(), 0)) {
    }
    return root;
  }

 private:
  std::string_view take(std::uint64_t count) {
    if (count > end_ - at_) {
      if (end_ == bytes_.size()) document_.refuse_truncated();
      refuse_here("a count claims more than its record holds");
    }
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  template <class T>
  T read() {
    return load<T>(take(sizeof(T)), header_.big_endian);
  }

  std::uint64_t read_size() {
    return header_.version >= first_wide_version ? read<std::uint64_t>() : read<std::uint32_t>();
  }

  [[noreturn]] void refuse_here(const std::string& cause) const {
    document_.refuse_damaged(fmt::format("{}, at byte {}", cause, at_));
  }

  /// False at the empty record that ends a list.
  bool read_child(Record& parent, std::size_t parent_end, int depth) {
    end_ = parent_end;
    std::uint64_t end = read_size();
    const std::uint64_t value_count = read_size();
    const std::uint64_t value_bytes = read_size();
    const std::string_view name = take(read<std::uint8_t>());
    if (end == 0 && name.empty()) return false;
    if (end == 0)
      end = at_ + value_bytes;  // Some writers give no end to a record without children.
    if (end > bytes_.size() && depth == 0) document_.refuse_truncated();
    if (end < at_ || end > parent_end) refuse_here("a record ends outside the one that holds it");
    if (value_bytes > end - at_ || value_count > value_bytes) {
      refuse_here("a count claims more than its record holds");
    }
    if (depth >= max_record_depth) refuse_here("records nest too deep");

    document_.spend(2, sizeof(Record));  // A growing vector may take twice what it holds.
    document_.spend(value_count, sizeof(Value));
    Record record{.name = name};
    record.values.reserve(value_count);
    end_ = at_ + value_bytes;
    for (std::uint64_t i = 0; i < value_count; ++i) record.values.push_back(read_value(name));
    at_ = end_;
    while (at_ < end && read_child(record, end, depth + 1)) {
    }
    at_ = end;
    parent.children.push_back(std::move(record));
    return true;
  }

  static Value integer(std::int64_t value) {
    return {.integer = value, .real = static_cast<double>(value)};
  }

  Value read_value(std::string_view record) {
    const char type = read<char>();
    switch (type) {
      case 'B':
      case 'C':
      case 'Z':
        return integer(read<std::uint8_t>());
      case 'Y':
        return integer(read<std::int16_t>());
      case 'I':
        return integer(read<std::int32_t>());
      case 'L':
        return integer(read<std::int64_t>());
      case 'F':
        return {.kind = Value::Kind::real, .real = read<float>()};
      case 'D':
        return {.kind = Value::Kind::real, .real = read<double>()};
      case 'R':
      case 'S':
        return {.kind = Value::Kind::string, .bytes = take(read<std::uint32_t>())};
      case 'b':
      case 'c':
      case 'd':
      case 'f':
      case 'i':
      case 'l':
        return read_array(type, record);
      default:
        refuse_here("a value is of no known type");
    }
  }

  Value read_array(char type, std::string_view record) {
    const auto count = read<std::uint32_t>();
    const auto encoding = read<std::uint32_t>();
    const std::string_view stored = take(read<std::uint32_t>());
    const std::uint64_t size = std::uint64_t{count} * element_bytes(type);
    if (encoding > 1) refuse_here(fmt::format("the array {} has no known encoding", record));
    if (size > stored.size() * (encoding == 1 ? best_deflate_ratio : 1)) {
      refuse_here(
          fmt::format("the array {} claims {} numbers, more than the file holds", record, count));
    }
    if (encoding == 1 && !stored.empty()) check_stream(stored, size, record);
    return {.kind = Value::Kind::binary_array,
            .element = type,
            .deflated = encoding == 1,
            .integer = count,
            .bytes = stored};
  }

  void check_stream(std::string_view packed, std::uint64_t size, std::string_view record) {
    inflated_ += size;
    if (inflated_ > inflation_limit) {
      refuse("too-large", {document_.file()}, "its arrays inflate to more than 2 GiB",
             "Split it: export long takes and dense meshes to files of their own.");
    }
    const auto given = inflate_into(nullptr, packed, size);
    if (!given) refuse_here(fmt::format("the compressed array {} does not inflate", record));
    if (*given != size) {
      refuse_here(fmt::format("the array {} inflates {} its stated size of {} bytes", record,
                              *given > size ? "past" : "to less than", size));
    }
  }

  Document& document_;
  std::string_view bytes_;
  BinaryHeader header_;
  std::size_t at_ = header_bytes;
  std::size_t end_ = 0;  ///< Of the part that is being read.
  std::uint64_t inflated_ = 0;
};

}  // namespace

bool starts_as_binary(std::string_view bytes) {
  return bytes.starts_with(magic) || (bytes.size() >= 4 && magic.starts_with(bytes));
}

BinaryHeader read_binary_header(const Document& document, std::string_view bytes) {
  if (bytes.size() < header_bytes) document.refuse_truncated();
  const bool big_endian = bytes[22] != 0;
  return {load<std::uint32_t>(bytes.substr(23), big_endian), big_endian};
}

Record parse_binary(Document& document, std::string_view bytes, BinaryHeader header) {
  return BinaryParser(document, bytes, header).parse();
}

std::vector<double> decode_binary_array(const Value& array, bool big_endian) {
  std::vector<double> numbers(array.integer);
  std::string inflated;
  std::string_view bytes = array.bytes;
  if (array.deflated) {
    const std::size_t size = numbers.size() * element_bytes(array.element);
    inflated.reserve(size);
    inflate_into(&inflated, array.bytes, size);
    inflated.resize(size);
    bytes = inflated;
  }
  switch (array.element) {
    case 'd':
      load_all<double>(bytes, big_endian, numbers);
      break;
    case 'f':
      load_all<float>(bytes, big_endian, numbers);
      break;
    case 'i':
      load_all<std::int32_t>(bytes, big_endian, numbers);
      break;
    case 'l':
      load_all<std::int64_t>(bytes, big_endian, numbers);
      break;
    default:
      load_all<std::uint8_t>(bytes, big_endian, numbers);
  }
  return numbers;
}

}  // namespace animkiln::importers::fbx
