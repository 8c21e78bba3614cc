#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace animkiln::importers::bvh {

/// Cuts a BVH file into words. A brace or a colon is a word of its own, and `#` or `//` starts a
/// comment.
class Scanner {
 public:
  /// `file` is for diagnostics. Both must outlive this.
  Scanner(std::string_view file, std::string_view source) : file_(file), source_(source) {}

  /// The next word, which is empty at the end of the file.
  std::string_view peek();
  std::string_view take();
  /// Takes the next word if it is `keyword`, in any letter case.
  bool accept(std::string_view keyword);
  /// Throws a `Refusal` if the next word is another.
  void expect(std::string_view keyword);
  /// Throws a `Refusal` unless the next word is a number that is finite as a float.
  double number();
  /// All up to the end of the line or an opening brace, so a name may hold spaces.
  std::string_view name();

  /// Where the word that was last peeked at or taken starts.
  Place place() const;
  int line() const { return line_; }
  /// Throws a `Refusal` that says what should have been in the next word's place.
  [[noreturn]] void refuse_word(std::string_view expected);

 private:
  void skip_spaces();
  bool opens_block(std::size_t at) const;

  std::string_view file_;
  std::string_view source_;
  std::size_t at_ = 0;
  std::size_t word_start_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
};

}  // namespace animkiln::importers::bvh
