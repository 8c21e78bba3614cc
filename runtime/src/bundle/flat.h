#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

// Reading and writing the FlatBuffer that each asset is. Arrays are read in place as the runtime's
// own types, so a schema's struct and its mirror must be laid out alike.
namespace animkiln::detail {

static_assert(FLATBUFFERS_LITTLEENDIAN, "bundles are little-endian, and are read in place");

/// The asset's root table, once its kind and structure have been checked. Its view must still check
/// every index, size, enum and number.
template <class Table>
Result<const Table*> checked_root(const Asset& asset, AssetKind kind) {
  if (asset.kind() != kind) return asset.error(std::string("is no ").append(kind_name(kind)));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(asset.bytes().data());
  flatbuffers::Verifier verifier(bytes, asset.bytes().size(), 160, 10'000'000);
  if (!verifier.VerifyBuffer<Table>(nullptr)) return asset.error("is damaged");
  return flatbuffers::GetRoot<Table>(bytes);
}

/// The root table of an asset that has been checked.
template <class Table>
const Table& root(const Asset& asset) {
  return *flatbuffers::GetRoot<Table>(asset.bytes().data());
}

inline std::string_view to_view(const flatbuffers::String* string) {
  return string != nullptr ? std::string_view(string->c_str(), string->size()) : "";
}

template <class Stored>
std::size_t count(const flatbuffers::Vector<Stored>* vector) {
  return vector != nullptr ? vector->size() : 0;
}

/// Null for an index out of range.
template <class Stored>
auto item(const flatbuffers::Vector<Stored>* vector, std::size_t index) {
  return index < count(vector) ? vector->Get(static_cast<flatbuffers::uoffset_t>(index)) : nullptr;
}

/// The verifier promises an alignment of 4 only, so check this of any array that needs more.
template <class T, class Stored>
bool aligned_for(const flatbuffers::Vector<Stored>* vector) {
  return count(vector) == 0 || reinterpret_cast<std::uintptr_t>(vector->Data()) % alignof(T) == 0;
}

/// An array of scalars or structs, in place. One that is absent or misaligned is empty.
template <class T, class Stored>
std::span<const T> array(const flatbuffers::Vector<Stored>* vector) {
  static_assert(sizeof(T) == sizeof(std::remove_pointer_t<Stored>));
  if (count(vector) == 0 || !aligned_for<T>(vector)) return {};
  return {reinterpret_cast<const T*>(vector->Data()), vector->size()};
}

/// Writes an array of the runtime's own type as one of the schema's struct `Stored`.
template <class Stored, class Range>
flatbuffers::Offset<flatbuffers::Vector<const Stored*>> write_structs(
    flatbuffers::FlatBufferBuilder& builder, const Range& values) {
  static_assert(sizeof(Stored) == sizeof(*values.data()));
  if (values.empty()) return 0;
  return builder.CreateVectorOfStructs(reinterpret_cast<const Stored*>(values.data()),
                                       values.size());
}

template <class Table>
EncodedAsset finish_asset(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> table,
                          AssetKind kind, std::uint32_t format_version = 1) {
  builder.Finish(table);
  const auto* bytes = reinterpret_cast<const std::byte*>(builder.GetBufferPointer());
  return {kind, {bytes, bytes + builder.GetSize()}, format_version};
}

}  // namespace animkiln::detail
