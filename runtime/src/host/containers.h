#pragma once

#include <animkiln/detail/memory.h>

#include <functional>
#include <map>
#include <string>

// With `Vector`, `Owned` and `make_counted`, all that the runtime may use to hold heap memory.
namespace animkiln::detail {

using String = std::basic_string<char, std::char_traits<char>, HookAllocator<char>>;

template <class Key, class Value>
using Map = std::map<Key, Value, std::less<Key>, HookAllocator<std::pair<const Key, Value>>>;

}  // namespace animkiln::detail
