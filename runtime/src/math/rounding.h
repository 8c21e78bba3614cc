#pragma once

namespace animkiln::detail {

/// The nearest float, for code that goes on to use what the rounding lost.
inline float round_to_float(double value) {
  // Without `volatile`, GCC 12's vectoriser drops a conversion to float and back.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

}  // namespace animkiln::detail
