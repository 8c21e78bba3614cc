#pragma once

#include <animkiln/export.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace animkiln {

/// Why something failed, in words fit to show a person.
struct Error {
  std::string message{};
};

namespace detail {

[[noreturn]] inline void abort_with(const Error& error) {
  for (const char* part :
       {"animkiln: took the value of a failed Result: ", error.message.c_str(), "\n"})
    std::fputs(part, stderr);
  std::fflush(stderr);
  std::abort();
}

}  // namespace detail

/// A value, or the error that took its place. Taking the value of a failed result prints the error
/// to `stderr` and aborts.
template <class T = void>
class Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return value_.has_value(); }
  explicit operator bool() const { return ok(); }
  /// Has an empty message after a success.
  const Error& error() const { return error_; }

  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  T& operator*() & { return value_ ? *value_ : (detail::abort_with(error_), *value_); }
  const T& operator*() const& { return value_ ? *value_ : (detail::abort_with(error_), *value_); }
  T operator*() && { return std::move(**this); }

 private:
  std::optional<T> value_;
  Error error_;
};

/// Success, written `return {};`, or an error.
template <>
class Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)), ok_(false) {}

  bool ok() const { return ok_; }
  explicit operator bool() const { return ok_; }
  const Error& error() const { return error_; }

 private:
  Error error_;
  bool ok_ = true;
};

}  // namespace animkiln
