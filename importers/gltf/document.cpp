#include "importers/gltf/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "importers/gltf/uri.h"

namespace animkiln::importers::gltf {
namespace {

constexpr std::uint64_t base_allowance = std::uint64_t{192} << 20;
/// Of a buffer. Compressed integers grow about this much on their way to floats.
constexpr std::uint64_t allowance_for_each_byte = 24;
constexpr int max_failures = 500;

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

[[noreturn]] void refuse_version(const std::string& file, std::string_view version) {
  refuse("unsupported-version", {file},
         fmt::format("this is glTF version {}, and only version 2.0 is read", version),
         "Export it as glTF 2.0.");
}

struct Chunks {
  std::string_view json, binary;
};

Chunks split_glb(std::string_view bytes, const std::string& file) {
  constexpr std::size_t file_header = 12, chunk_header = 8;
  const auto need = [&](std::uint64_t size) {
    if (size <= bytes.size()) return;
    refuse("truncated-file", {file},
           fmt::format("the file is cut off: it has {} bytes, and needs {}", bytes.size(), size),
           "Copy or export it again.");
  };
  need(file_header + chunk_header);
  if (word_at(bytes, 4) != 2) refuse_version(file, std::to_string(word_at(bytes, 4)));
  const std::size_t length = word_at(bytes, 8);
  need(length);
  Chunks chunks;
  for (std::size_t at = file_header; at + chunk_header <= length;) {
    const std::string_view type = bytes.substr(at + 4, 4);
    need(std::uint64_t{at} + chunk_header + word_at(bytes, at));
    const std::string_view content = bytes.substr(at + chunk_header, word_at(bytes, at));
    if (type == "JSON" && chunks.json.empty()) chunks.json = content;
    if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = content;
    at += chunk_header + content.size();
  }
  if (chunks.json.empty()) {
    refuse("damaged-file", {file}, "the file has no JSON chunk", "Export the model again.");
  }
  return chunks;
}

/// Whether an extension is read, or cannot change what is read.
bool is_understood(std::string_view extension) {
  static constexpr std::array parts = {"_meshopt_compression",
                                       "KHR_draco_mesh_compression",
                                       "KHR_mesh_quantization",
                                       "KHR_animation_pointer",
                                       "KHR_node_",
                                       "KHR_xmp",
                                       "EXT_mesh_gpu_instancing",
                                       "MSFT_lod",
                                       "VRM",
                                       "_texture",
                                       "_material",
                                       "_light",
                                       "_image",
                                       "_technique",
                                       "_audio",
                                       "_physics"};
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return extension.find(part) != extension.npos; });
}

}  // namespace

Document::Document(const ReadContext& context) : context_(context), allowance_(base_allowance) {
  const Chunks chunks = context.bytes.starts_with("glTF") ? split_glb(context.bytes, context.file)
                                                          : Chunks{.json = context.bytes};
  binary_chunk_ = chunks.binary;
  allowance_ += allowance_for_each_byte * binary_chunk_.size();
  tree_ = parse_json(chunks.json, context.file, data_uris_);
  check_asset();
}

void Document::check_asset() {
  const Json asset = root().find("asset");
  if (!asset.find("version")) {
    refuse("wrong-format", {context_.file}, "this is JSON, but not glTF: it has no asset.version",
           "Export the model as glTF 2.0. A definitions file must end in .json.");
  }
  const std::string_view version = asset["version"].string();
  if (version != "2" && !version.starts_with("2.")) refuse_version(context_.file, version);
  const std::string_view least = asset["minVersion"].string("2.0");
  if (least != "2.0") refuse_version(context_.file, least);
  for (const Json& extension : root()["extensionsRequired"].items()) {
    if (is_understood(extension.string())) continue;
    refuse("unsupported-extension", {context_.file},
           fmt::format("the file needs the extension {}, which is not read", extension.string()),
           "Export it without that extension.");
  }
}

std::string Document::read_uri(const Json& uri) {
  const std::string_view address = uri.string();
  if (address.starts_with("data:")) {
    std::size_t lifted = data_uris_.size();
    std::from_chars(address.data() + 5, address.data() + address.size(), lifted);
    auto bytes = decode_data_uri(lifted < data_uris_.size() ? data_uris_[lifted] : address);
    if (!bytes) uri.fail("damaged-file", "is not a valid data URI");
    allowance_ += allowance_for_each_byte * bytes->size();
    return *std::move(bytes);
  }
  if (address.find("://") != address.npos) {
    refuse("missing-file", {context_.file},
           fmt::format("\"{}\" is an address, and only files are read", address),
           "Put the file beside the model, and name it by a relative path.");
  }
  std::string bytes = context_.read_beside(decode_percents(address));
  allowance_ += allowance_for_each_byte * bytes.size();
  return bytes;
}

void Document::attempt(const std::string& subject, const std::function<void()>& read) {
  try {
    read();
  } catch (Refusal& refusal) {
    Diagnostic& problem = refusal.diagnostic;
    problem.place.subject = subject;
    if (problem.code == "too-large") throw;
    if (!reported_.insert(problem.message).second) return;
    context_.diagnostics.add(std::move(problem));
    if (++failures_ < max_failures) return;
    refuse("damaged-file", {context_.file}, "the file has too many problems to list",
           "Export the model again.");
  }
}

bool Document::tolerate(const std::string& subject, std::string_view outcome,
                        const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Refusal& refusal) {
    const Diagnostic& problem = refusal.diagnostic;
    if (problem.code == "too-large") throw;
    spend(root(), 1024 + tree_.nodes.size() / 16);          // a path is slow to work out
    if (reported_.contains(problem.message)) return false;  // a buffer's own error
    std::string message = fmt::format("{}, so {}", problem.message, outcome);
    if (reported_.insert(message).second) {
      warn("repaired-data", subject, std::move(message), problem.advice);
    }
    return false;
  }
}

std::string Document::name_of(const Json& object, std::string_view kind, std::size_t index) {
  std::string name = fmt::format("{}_{}", kind, index);
  if (const Json given = object["name"]) {
    tolerate({}, "it is numbered", [&] { name = std::string(given.string(name)); });
  }
  return name;
}

void Document::warn(std::string_view code, std::string subject, std::string message,
                    std::string advice) {
  spend(root(), sizeof(Diagnostic) + subject.size() + message.size() + advice.size());
  context_.diagnostics.warning(code, {.file = context_.file, .subject = std::move(subject)},
                               std::move(message), std::move(advice));
}

void Document::spend(const Json& cause, std::uint64_t bytes) {
  if (bytes > allowance_)
    cause.fail("too-large",
               "claims far more data than the file holds: a model may decode to 192 MiB plus 24 "
               "times the size of its buffers");
  allowance_ -= bytes;
}

std::string subject(std::string_view kind, std::string_view name) {
  return fmt::format("{} \"{}\"", kind, name.substr(0, 1024));
}

}  // namespace animkiln::importers::gltf
