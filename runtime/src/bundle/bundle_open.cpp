#include <animkiln/bundle.h>
#include <animkiln/limits.h>

#include <tuple>

#include "runtime/src/bundle/bundle_data.h"
#include "runtime/src/bundle/directory.h"
#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/hash.h"

namespace animkiln {
namespace {

using detail::BundleAccess;
using detail::BundleData;

constexpr const char* damaged = "is damaged; bake it again";

bool is_aligned(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

template <class Table>
const Table* verified(std::span<const std::byte> bytes) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
  flatbuffers::Verifier verifier(start, bytes.size());
  return verifier.VerifyBuffer<Table>(nullptr) ? flatbuffers::GetRoot<Table>(start) : nullptr;
}

Result<> check_stamp(BundleData& data) {
  const std::span<const std::byte> bytes = data.file.bytes;
  if (bytes.empty()) return Error{"is empty"};
  if (bytes.size() >= max_bundle_bytes) return Error{"is larger than a bundle can be (2 GiB)"};
  if (!is_aligned(bytes.data(), detail::asset_alignment)) {
    return Error{"is not aligned to 16 bytes in memory"};
  }
  if (bytes.size() < 8 || !schema::BundleBufferHasIdentifier(bytes.data())) {
    return Error{"is not an animkiln bundle; make one with `animkiln bake`"};
  }
  const auto* head = verified<schema::BundleHead>(bytes);
  if (head == nullptr || !is_aligned(head->stamp(), alignof(schema::Stamp))) {
    return Error{"is cut off or damaged; bake it again"};
  }
  data.stamp = head->stamp();
  const std::uint32_t version = data.stamp->format_version();
  if (version > bundle_format_version) {
    return Error{"has format version " + std::to_string(version) +
                 ", but this animkiln reads up to version " +
                 std::to_string(bundle_format_version) + "; use a newer one"};
  }
  if (bytes.size() < data.stamp->size()) {
    return Error{"is cut off: it has " + std::to_string(bytes.size()) + " of its " +
                 std::to_string(data.stamp->size()) + " bytes"};
  }
  if (version == 0 || bytes.size() > data.stamp->size()) return Error{damaged};
  return {};
}

bool is_valid(const BundleData& data, std::size_t index, std::size_t data_size) {
  const schema::Entry& entry = data.entries[index];
  const auto order = [&](const schema::Entry& e) {
    return std::tuple(e.owner(), e.kind(), data.name_of(e));
  };
  const auto is_model = [](const schema::Entry& e) {
    return e.owner() == 0 && AssetKind{e.kind()} == Model::asset_kind;
  };
  if (std::uint64_t{entry.name_offset()} + entry.name_size() > data.names.size() ||
      std::uint64_t{entry.data_offset()} + entry.data_size() + detail::asset_over_read >
          data_size ||
      entry.data_offset() % detail::asset_alignment != 0 || entry.owner() > index) {
    return false;
  }
  if (entry.owner() != 0 && !is_model(data.entries[entry.owner() - 1])) return false;
  return index == 0 || order(data.entries[index - 1]) < order(entry);
}

Result<> check_directory(BundleData& data) {
  const auto* root = verified<schema::Bundle>(data.file.bytes);
  if (root == nullptr) return Error{damaged};
  data.entries = detail::array<schema::Entry>(root->entries());
  data.names = detail::to_view(root->names());
  data.asset_bytes = reinterpret_cast<const std::byte*>(root->data()->data());
  if (!data.entries.empty() && !is_aligned(data.asset_bytes, detail::asset_alignment)) {
    return Error{damaged};
  }
  // Entries that all point at the same bytes would take for ever to check.
  std::uint64_t total_size = 0;
  for (std::size_t index = 0; index < data.entries.size(); ++index) {
    total_size += std::uint64_t{data.entries[index].name_size()} + data.entries[index].data_size();
    if (total_size > data.file.bytes.size()) return Error{damaged};
    if (!is_valid(data, index, root->data()->size())) return Error{damaged};
  }
  return {};
}

Error named(std::string_view label, const Error& cause) {
  return {std::string(label) + ": " + cause.message};
}

}  // namespace

std::uint64_t detail::content_hash(std::span<const std::byte> file, const schema::Stamp& stamp) {
  const auto at =
      static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&stamp) - file.data());
  return hash_bytes(file.subspan(at + sizeof(std::uint64_t)), hash_bytes(file.first(at)));
}

Result<Bundle> detail::BundleAccess::open(OwnedBytes bytes, std::string_view label) {
  auto data = detail::make_counted<BundleData>(std::move(bytes), label);
  Result<> checked = check_stamp(*data);
  if (checked) checked = check_directory(*data);
  if (!checked) return named(label, checked.error());
  return Bundle(std::move(data));
}

std::string_view detail::BundleAccess::label(const Bundle& bundle) { return bundle.data_->label; }

bool detail::BundleAccess::has_valid_hash(const Bundle& bundle) {
  return detail::content_hash(bundle.bytes(), *bundle.data_->stamp) == bundle.content_hash();
}

Result<Bundle> Bundle::open(std::string_view path) {
  const auto file = detail::map_file(path);
  return file ? BundleAccess::open(*file, path) : named(path, file.error());
}

Result<Bundle> Bundle::load(std::string_view path) {
  const auto file = detail::read_file(path);
  return file ? BundleAccess::open(*file, path) : named(path, file.error());
}

Result<Bundle> Bundle::view(std::span<const std::byte> bytes, std::string_view label) {
  return BundleAccess::open({bytes, nullptr}, label);
}

Result<Bundle> Bundle::adopt(std::vector<std::byte> bytes, std::string_view label) {
  if (!is_aligned(bytes.data(), detail::asset_alignment)) {
    return BundleAccess::open(detail::copy_bytes(bytes), label);
  }
  const auto owner = detail::make_counted<std::vector<std::byte>>(std::move(bytes));
  return BundleAccess::open({*owner, owner}, label);
}

const std::string& Bundle::label() const {
  std::call_once(data_->has_public_label,
                 [this] { data_->public_label = std::string_view(data_->label); });
  return data_->public_label;
}

std::span<const std::byte> Bundle::bytes() const { return data_->file.bytes; }
std::uint32_t Bundle::format_version() const { return data_->stamp->format_version(); }
std::uint64_t Bundle::content_hash() const { return data_->stamp->content_hash(); }

}  // namespace animkiln
