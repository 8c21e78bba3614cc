#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Carries plain values, strings and vectors from `run_isolated`'s child to its parent. Any other
// struct needs a `fields(message, value)` in this namespace, which passes its members to `message`.
namespace animkiln::importers {

template <class T>
concept Resizable = requires(T list) { list.resize(0); };

class MessageWriter {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (write(values), ...);
  }
  std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Resizable<T>) {
      write(value.size());
      for (const auto& item : value) write(item);
    } else {
      fields(*this, const_cast<T&>(value));
    }
  }

  std::string bytes_;
};

/// Past the end of a message, it leaves values as they are.
class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (read(values), ...);
  }
  bool at_end() const { return bytes_.empty(); }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.remove_prefix(bytes_.copy(reinterpret_cast<char*>(&value), sizeof value));
    } else if constexpr (Resizable<T>) {
      std::size_t size = 0;
      read(size);
      value.resize(size <= bytes_.size() ? size : 0);
      for (auto& item : value) read(item);
    } else {
      fields(*this, value);
    }
  }

  std::string_view bytes_;
};

}  // namespace animkiln::importers
