#pragma once

#include <animkiln/animkiln.h>
#include <animkiln/c_api.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/src/c_api/handle_table.h"

// What every call of the C API does: check its handles and pointers, and turn results into
// statuses.
namespace animkiln::detail::c_api {

struct HeldBundle {
  Bundle bundle;
  std::vector<Asset> assets;
};

struct HeldWorld {
  explicit HeldWorld(const AkWorldOptions& options);

  std::unique_ptr<ThreadPool> threads;
  World world;
  std::vector<std::byte> snapshot;
  /// Of the last fills. Whatever may free their strings forgets them.
  std::vector<AkParticleBatch> batches;
  std::vector<AkTrailStrip> strips;

  World& changed() {
    batches.clear();
    strips.clear();
    return world;
  }
};

inline constinit HandleTable<HeldBundle> bundles;
inline constinit HandleTable<HeldWorld> worlds;

/// Keeps the message for `ak_last_error`.
AkStatus fail(AkStatus status, std::string_view message);
inline AkStatus null_pointer() {
  return fail(ak_invalid_argument, "a pointer that the call needs is null");
}
inline AkStatus out_of_range(std::string_view what) {
  return fail(ak_invalid_argument, std::string(what) + " is out of range");
}

inline AkStatus not_finite() { return fail(ak_invalid_argument, "a number is not finite"); }

template <class T>
AkStatus status_of(const Result<T>& result) {
  return result ? ak_ok : fail(ak_failed, result.error().message);
}

/// Runs a body that gives a status, a `Result` or nothing.
template <class Body, class... Arguments>
AkStatus run(Body& body, Arguments&... arguments) {
  using Outcome = decltype(body(arguments...));
  if constexpr (std::is_void_v<Outcome>) {
    body(arguments...);
    return ak_ok;
  } else if constexpr (std::is_same_v<Outcome, AkStatus>) {
    return body(arguments...);
  } else {
    return status_of(body(arguments...));
  }
}

template <class Body>
AkStatus if_finite(double number, Body body) {
  return std::isfinite(number) ? run(body) : not_finite();
}

inline std::string_view text(const char* string) { return string != nullptr ? string : ""; }
inline AkString to_c(std::string_view string) { return {string.data(), string.size()}; }
inline AkEntity to_c(Entity entity) { return std::bit_cast<AkEntity>(entity); }
inline AkVec2 to_c(Vec2 v) { return std::bit_cast<AkVec2>(v); }
inline AkVec3 to_c(Vec3 v) { return std::bit_cast<AkVec3>(v); }
inline AkColor to_c(Color color) { return std::bit_cast<AkColor>(color); }
inline AkValue to_c(const Value& value) { return std::bit_cast<AkValue>(value); }
inline AkTransform to_c(const Transform& transform) {
  return std::bit_cast<AkTransform>(transform);
}
inline Entity from_c(AkEntity entity) { return std::bit_cast<Entity>(entity); }
inline Vec3 from_c(AkVec3 v) { return std::bit_cast<Vec3>(v); }
inline Transform from_c(const AkTransform* transform) {
  return transform != nullptr ? std::bit_cast<Transform>(*transform) : Transform{};
}
inline std::span<const std::byte> bytes_at(const void* bytes, std::size_t size) {
  return {static_cast<const std::byte*>(bytes), bytes != nullptr ? size : 0};
}

template <class Body>
AkStatus with_bundle(AkBundle handle, Body body) {
  const HeldBundle* held = bundles.find(handle.id);
  return held != nullptr
             ? run(body, *held)
             : fail(ak_stale_handle, "the bundle's handle is null, or it has been closed");
}

template <class Body>
AkStatus with_asset(AkBundle handle, std::uint32_t index, Body body) {
  return with_bundle(handle, [&](const HeldBundle& held) {
    return index < held.assets.size() ? run(body, held.assets[index])
                                      : out_of_range("the asset's index");
  });
}

/// By its index, or by its name.
template <class View, class Body>
AkStatus with_view(AkBundle handle, std::uint32_t index, Body body) {
  return with_asset(handle, index, [&](const Asset& asset) {
    const Result<View> view = View::from(asset);
    return view ? run(body, *view) : status_of(view);
  });
}
template <class View, class Body>
AkStatus with_view(AkBundle handle, const char* name, Body body) {
  return with_bundle(handle, [&](const HeldBundle& held) {
    if (name == nullptr) return null_pointer();
    const Result<View> view = held.bundle.template find<View>(name);
    return view ? run(body, *view) : status_of(view);
  });
}

template <class Body>
AkStatus with_world(AkWorld handle, Body body) {
  HeldWorld* held = worlds.find(handle.id);
  return held != nullptr
             ? run(body, *held)
             : fail(ak_stale_handle, "the world's handle is null, or it has been destroyed");
}

inline AkStatus stale_entity() {
  return fail(ak_stale_handle, "the entity is null, or it has been destroyed");
}
inline bool is_stale(const World& world, AkEntity optional) {
  return from_c(optional) && !world.alive(from_c(optional));
}
inline AkStatus no_model() { return fail(ak_failed, "the entity has no model"); }

template <class Body>
AkStatus with_entity(AkWorld handle, AkEntity given, Body body) {
  return with_world(handle, [&](HeldWorld& held) {
    const Entity entity = from_c(given);
    return held.world.alive(entity) ? run(body, held.world, entity) : stale_entity();
  });
}

template <class Body>
AkStatus with_character(AkWorld handle, AkEntity given, Body body) {
  return with_entity(handle, given, [&](World& world, Entity entity) {
    return model_of(world, entity) != nullptr ? run(body, world, entity) : no_model();
  });
}

template <class Body>
AkStatus with_animator(AkWorld handle, AkEntity given, Body body) {
  return with_character(handle, given, [&](World& world, Entity entity) {
    return run(body, world.get<Animator>(entity));
  });
}

template <class T>
AkStatus give(T* out, const std::type_identity_t<T>& value) {
  if (out == nullptr) return null_pointer();
  *out = value;
  return ak_ok;
}

/// Writes as much of a struct as the caller knows, and zeros for what only the caller knows.
template <class T>
AkStatus give(void* out, std::size_t size, const T& value) {
  if (out == nullptr) return null_pointer();
  if (size == 0) return out_of_range("the struct's size");
  std::memset(out, 0, size);
  std::memcpy(out, &value, std::min(size, sizeof value));
  return ak_ok;
}

/// Reports a list's length, and calls `fill` if there is a buffer that holds it.
template <class Fill>
AkStatus give_count(const void* out, std::size_t capacity, std::size_t* count, std::size_t length,
                    Fill fill) {
  if (count == nullptr) return null_pointer();
  *count = length;
  if (out == nullptr) return capacity == 0 ? ak_ok : null_pointer();
  return length <= capacity ? run(fill)
                            : fail(ak_buffer_too_small,
                                   "the buffer is too small for the count that was given back");
}

template <class T, class Item>
AkStatus give_list(T* out, std::size_t item_size, std::size_t capacity, std::size_t* count,
                   std::size_t length, Item item) {
  return give_count(out, capacity, count, length, [&] {
    AkStatus status = ak_ok;
    for (std::size_t i = 0; i < length && status == ak_ok; ++i)
      status = give<T>(reinterpret_cast<std::byte*>(out) + i * item_size, item_size, item(i));
    return status;
  });
}

template <class Options>
AkStatus give_defaults(Options* out, std::size_t size, Options defaults) {
  defaults.size = static_cast<std::uint32_t>(size);
  return size >= sizeof defaults.size ? give(out, size, defaults)
                                      : out_of_range("the struct's size");
}

/// Lays what the caller knows of an option struct over its defaults.
template <class Options, class Body>
AkStatus with_options(const Options* given, AkStatus (*defaults)(Options*, std::size_t),
                      Body body) {
  Options options;
  defaults(&options, sizeof options);
  if (given != nullptr) {
    const std::span<const std::byte> bytes = bytes_at(given, given->size);
    if (bytes.size() < sizeof options.size || bytes.size() > 4096)
      return fail(ak_invalid_argument,
                  "an option struct has no size; fill it with its defaults function first");
    const std::size_t known = std::min(bytes.size(), sizeof options);
    if (std::ranges::any_of(bytes.subspan(known),
                            [](std::byte byte) { return byte != std::byte{}; }))
      return fail(ak_invalid_argument, "an option is set that this library is too old to know");
    std::memcpy(&options, given, known);
  }
  return run(body, options);
}

}  // namespace animkiln::detail::c_api
