#include <animkiln/bundle.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/limits.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "runtime/src/assets/verify.h"
#include "runtime/src/bundle/bundle_data.h"
#include "runtime/src/bundle/directory.h"
#include "runtime/src/host/sort.h"

namespace animkiln {
namespace {

/// Room for the root table and the padding between its arrays.
constexpr std::size_t root_bytes = 256;

/// Writes the file, and frees each asset's bytes as it goes.
detail::OwnedBytes write_bundle(const std::vector<schema::Entry>& directory,
                                const std::string& names, std::size_t data_size,
                                std::span<std::vector<std::byte>> assets,
                                std::uint32_t format_version) {
  flatbuffers::FlatBufferBuilder builder(root_bytes + directory.size() * sizeof(schema::Entry) +
                                         names.size() + data_size);
  std::uint8_t* data = nullptr;
  data_size += detail::asset_over_read;
  builder.ForceVectorAlignment(data_size, 1, detail::asset_alignment);
  const auto data_vector = builder.CreateUninitializedVector<std::uint8_t>(data_size, &data);
  for (std::size_t i = 0; i < assets.size(); ++i) {
    const std::vector<std::byte> bytes = std::move(assets[i]);
    auto* start = reinterpret_cast<std::byte*>(data) + directory[i].data_offset();
    std::fill(std::copy(bytes.begin(), bytes.end(), start),
              start + detail::padded_asset_size(bytes.size()), std::byte{0});
  }
  std::fill_n(data + data_size - detail::asset_over_read, detail::asset_over_read, 0);
  const auto name_string = builder.CreateString(names);
  const auto entries = builder.CreateVectorOfStructs(directory);
  const schema::Stamp blank;
  schema::FinishBundleBuffer(
      builder, schema::CreateBundle(builder, &blank, entries, name_string, data_vector));

  detail::OwnedBytes file =
      detail::copy_bytes(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
  auto& stamp = const_cast<schema::Stamp&>(*schema::GetBundle(file.bytes.data())->stamp());
  stamp = {0, builder.GetSize(), format_version};
  stamp = {detail::content_hash(file.bytes, stamp), builder.GetSize(), format_version};
  return file;
}

}  // namespace

void BundleBuilder::add(std::string name, EncodedAsset asset, std::string model) {
  entries_.push_back({std::move(model), std::move(name), std::move(asset)});
}

Result<Bundle> BundleBuilder::finish(std::string_view label) {
  std::vector<Entry> entries = std::exchange(entries_, {});
  const auto key = [](const Entry& e) { return std::tie(e.model, e.asset.kind, e.name); };
  detail::sort(entries, [&](const Entry& a, const Entry& b) { return key(a) < key(b); });
  const auto refuse = [&](const Entry& entry, std::string_view cause) {
    std::string message(label);
    message.append(": ").append(kind_name(entry.asset.kind)).append(" \"" + entry.name + "\" ");
    return Error{message.append(cause)};
  };

  std::vector<schema::Entry> directory;
  std::vector<std::vector<std::byte>> assets;
  std::string names;
  std::size_t data_size = 0;
  std::uint32_t format_version = 1;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = entries[i];
    if (i > 0 && key(entries[i - 1]) == key(entry)) return refuse(entry, "is there twice");
    std::size_t owner = 0;
    if (!entry.model.empty()) {
      const Entry wanted{"", entry.model, {Model::asset_kind, {}}};
      const auto model = std::partition_point(entries.begin(), entries.end(),
                                              [&](const Entry& e) { return key(e) < key(wanted); });
      if (key(*model) != key(wanted)) return refuse(entry, "belongs to a model that is missing");
      owner = static_cast<std::size_t>(model - entries.begin()) + 1;
    }
    directory.emplace_back(owner, static_cast<std::uint32_t>(entry.asset.kind), names.size(),
                           entry.name.size(), data_size, entry.asset.bytes.size());
    names += entry.name;
    format_version = std::max(format_version, entry.asset.format_version);
    data_size += detail::padded_asset_size(entry.asset.bytes.size());
    assets.push_back(std::move(entry.asset.bytes));
    if (root_bytes + directory.size() * sizeof(schema::Entry) + names.size() + data_size >
        max_bundle_bytes) {
      return refuse(entry, "takes the bundle past its limit of 2 GiB; split the bundle");
    }
  }

  Result<Bundle> bundle = detail::BundleAccess::open(
      write_bundle(directory, names, data_size, assets, format_version), label);
  if (!bundle) return bundle;
  if (const Result<> checked = detail::check_assets(*bundle); !checked) return checked.error();
  return bundle;
}

}  // namespace animkiln
