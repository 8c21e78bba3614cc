// Programs that were built against a released C API run without being built again.
#include <animkiln/c_api.h>

#include <type_traits>

#define FIXED_SIZE(Type, size) static_assert(sizeof(void*) != 8 || sizeof(Type) == (size));
#define FIELD(Type, field, offset, size) \
  static_assert(sizeof(void*) != 8 ||    \
                (offsetof(Type, field) == (offset) && sizeof(Type::field) == (size)));
#define CONSTANT(name, value) static_assert((name) == (value));
#define FUNCTION(name, Signature) static_assert(std::is_same_v<decltype(name), Signature>);

// NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers.
#include "tests/golden/v2/c_api.inc"
// NOLINTEND(bugprone-sizeof-expression)

#undef FIXED_SIZE
#undef FIELD
#undef CONSTANT
#undef FUNCTION
