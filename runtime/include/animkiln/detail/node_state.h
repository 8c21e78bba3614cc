#pragma once

#include <cstring>
#include <type_traits>

// A custom node's state is kept as bytes. Views are the only members that may own something.
namespace animkiln::detail {

struct AnyMember {
  template <class Member>
  operator Member() const;
};

struct ContainerMember {
  template <class Member, class = typename Member::allocator_type>
  operator Member() const;
};

/// Whether a string, a vector or the like is among an aggregate's first members.
template <class T, class... Before>
constexpr bool has_container() {
  if constexpr (requires { T{Before{}..., ContainerMember{}}; }) {
    return true;
  } else if constexpr (sizeof...(Before) < 32) {
    return has_container<T, Before..., AnyMember>();
  }
  return false;
}

/// No trait tells a view from other members, so this refuses the usual mistakes, and not all.
template <class T>
concept NodeState =
    std::is_trivially_copyable_v<T> || (std::is_copy_constructible_v<T> && !has_container<T>());

/// A view among the bytes does not count as an owner of its bundle. So a state with views is used
/// through a proper copy, and the bytes are never destroyed.
template <class T, class Use>
void use_node_state(void* state, Use use) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    use(*static_cast<T*>(state));
  } else {
    T copy(*static_cast<const T*>(state));
    use(copy);
    std::memcpy(state, static_cast<const void*>(&copy), sizeof(T));
  }
}

}  // namespace animkiln::detail
