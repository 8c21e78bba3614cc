#include <animkiln/bake.h>

#include <memory>

#include "cli/baking/check_options.h"
#include "cli/shell/json_writer.h"
#include "cli/shell/log.h"
#include "cli/shell/output.h"
#include "cli/shell/text.h"

namespace animkiln::cli {
namespace {

std::string to_json(const ValidateResult& result) {
  JsonWriter json;
  json.begin_object().key("diagnostics").begin_array();
  for (const auto& [severity, code, place, message, advice] : result.diagnostics) {
    json.begin_object().field("severity", severity == Severity::error ? "error" : "warning");
    json.field("code", code).field("file", place.file);
    json.field("line", place.line).field("column", place.column).field("subject", place.subject);
    json.field("message", message).field("advice", advice).end_object();
  }
  return json.end_array().field("passed", result.passed).end_object().end_line().take();
}

class Validate : public Command {
 public:
  Usage usage() override {
    Usage usage{"validate",
                "Report every problem in models, definitions and bundles",
                {"animkiln validate art/ --werror --allow late-first-key"}};
    usage.positional("INPUT", &options_.inputs, "A model, a definitions file, a bundle or a folder")
        .required();
    usage.flag("--json", &json_, "Print the diagnostics as JSON, to standard output");
    add_check_options(usage, options_);
    return usage;
  }

  Exit run() override {
    warn_of_unknown_codes(options_);
    const ValidateResult result = validate(options_);
    const Exit status = result.passed ? Exit::done : Exit::bad_input;
    for (const std::string& file : result.files) log_detail("checked " + file);
    for (const std::string& file : result.skipped) log_detail("skipped " + file);
    if (json_) return finish(to_json(result), status);
    for (const Diagnostic& diagnostic : result.diagnostics) log_diagnostic(diagnostic);
    if (!result.skipped.empty()) {
      log_info("skipped " + count_of(result.skipped.size(), "JSON file") + " without definitions");
    }
    log_info("checked " + count_of(result.files.size(), "file") + ": " +
             (result.diagnostics.empty() ? "all is well"
                                         : count_problems(result.diagnostics, options_)));
    return status;
  }

 private:
  BakeOptions options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace animkiln::cli
