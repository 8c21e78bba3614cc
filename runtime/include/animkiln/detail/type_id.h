#pragma once

#include <animkiln/export.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace animkiln::detail {

/// Each executable and shared library has its own.
ANIMKILN_LOCAL inline char this_module = 0;

/// Identifies a type without RTTI. Within a module its address does; between modules, where each
/// may have a copy, its name and size do.
struct TypeId {
  std::uint64_t hash = 0;
  std::string_view name{};
  const char* module = nullptr;  ///< Null for a type that no other module can name.
};

inline bool is_same_type(const TypeId& a, const TypeId& b) {
  return &a == &b || (a.hash == b.hash && a.module != b.module);
}

template <class T>
constexpr const char* signature_with() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

template <class T>
constexpr TypeId make_type_id() {
  // The name is whatever stands where `double` does.
  constexpr std::string_view probe = signature_with<double>();
  std::string_view name = signature_with<T>();
  name.remove_prefix(probe.rfind("double"));
  name.remove_suffix(probe.size() - probe.rfind("double") - 6);

  std::uint64_t hash = 0xcbf29ce484222325U ^ sizeof(T);
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  // Compilers spell an unnamed namespace, and a function's scope, with one of these.
  const bool is_private = name.find_first_of("({`") != std::string_view::npos;
  return {hash, name, is_private ? nullptr : &this_module};
}

/// It is not const, so no linker folds two into one.
template <class T>
inline constinit TypeId type_id = make_type_id<T>();

}  // namespace animkiln::detail
