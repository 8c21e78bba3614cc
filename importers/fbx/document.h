#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The tree of records that binary and ASCII files share. It points into the file's bytes, and
// arrays stay as they were stored until they are asked for.
namespace animkiln::importers::fbx {

struct Value {
  enum class Kind : std::uint8_t { integer, real, string, binary_array, ascii_array };

  Kind kind = Kind::integer;
  char element = 0;  ///< A binary array's type letter.
  bool deflated = false;
  std::int64_t integer = 0;  ///< For an array, its length.
  double real = 0;           ///< Set for integers too.
  std::string_view bytes;    ///< Text, or an array as stored.
};

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// The first child of that name; an empty record if there is none.
  const Record& operator[](std::string_view child) const;
  explicit operator bool() const { return !name.empty(); }

  // A value that is missing or of another kind gives the fallback.
  double number(std::size_t index = 0, double fallback = 0) const;
  std::int64_t integer(std::size_t index = 0, std::int64_t fallback = 0) const;
  std::string_view string(std::size_t index = 0) const;
};

class Document {
 public:
  /// Throws a `Refusal` for a file that is damaged, too old or too large.
  Document(std::string file, std::string_view bytes);

  const std::string& file() const { return file_; }
  const Record& root() const { return root_; }
  int version() const { return version_; }
  bool binary() const { return binary_; }

  /// The array that a record holds, or else its plain values.
  std::vector<double> numbers(const Record& record);

  /// Accounts for memory before it is taken, so that a small file cannot ask for gigabytes.
  void spend(std::size_t count, std::size_t bytes_each);

  /// Memory that is accounted for only while this lives.
  class Loan {
   public:
    explicit Loan(Document& document) : document_(document) {}
    ~Loan() { document_.spent_ -= bytes_; }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    void spend(std::size_t count, std::size_t bytes_each);
    std::vector<double> numbers(const Record& record);

   private:
    Document& document_;
    std::size_t bytes_ = 0;
  };

  [[noreturn]] void refuse_damaged(const std::string& cause) const;
  [[noreturn]] void refuse_truncated() const;

 private:
  void accept_version(std::int64_t version);

  std::string file_;
  Record root_;
  int version_ = 0;
  bool binary_ = false;
  bool big_endian_ = false;
  std::size_t spent_ = 0;
  std::size_t decoded_ = 0;
};

/// Real files nest seven deep.
inline constexpr int max_record_depth = 32;

}  // namespace animkiln::importers::fbx
