#include "importers/io/isolated.h"

#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace animkiln::importers {
namespace {

Result<std::string> run_catching(const std::function<std::string()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error{"it asked for more memory than a file of this size can need"};
  } catch (const std::exception& error) {
    return Error{error.what()};
  } catch (...) {
    return Error{"it failed without saying why"};
  }
}

#ifndef _WIN32
/// Comes before the child's reply, so that a whole one can be told from one cut short.
struct Header {
  std::size_t size;
  std::size_t is_error;
};

void limit(int resource, rlim_t value) {
  const rlimit both{value, value};
  setrlimit(resource, &both);
}

void limit_memory(std::size_t more_bytes) {
  std::FILE* usage = std::fopen("/proc/self/statm", "r");
  if (usage == nullptr) return;
  std::size_t pages = 0;
  if (std::fscanf(usage, "%zu", &pages) == 1)
    limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + more_bytes);
  std::fclose(usage);
}

void write_all(int pipe, const void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t written = write(pipe, static_cast<const char*>(data) + done, size - done);
    if (written < 0 && errno != EINTR) return;
    if (written > 0) done += written;
  }
}

[[noreturn]] void run_child(int pipe, const Bounds& bounds,
                            const std::function<std::string()>& work) {
  // The parent's crash handlers and output streams are not the child's to use.
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGTERM}) {
    std::signal(signal, SIG_DFL);
  }
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (nowhere >= 0 && stream != pipe) dup2(nowhere, stream);
  }
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, bounds.cpu_seconds);
  limit_memory(bounds.memory_bytes);
  const Result<std::string> result = run_catching(work);
  const std::string& reply = result ? *result : result.error().message;
  const Header header{reply.size(), result ? 0U : 1U};
  write_all(pipe, &header, sizeof header);
  write_all(pipe, reply.data(), reply.size());
  _exit(0);
}

/// False at the end of the pipe, or after a silence of that many seconds.
bool read_all(int pipe, void* data, std::size_t size, int patience) {
  for (std::size_t done = 0; done < size;) {
    pollfd waiting{pipe, POLLIN, 0};
    const int ready = poll(&waiting, 1, patience * 1000);
    const ssize_t got =
        ready > 0 ? read(pipe, static_cast<char*>(data) + done, size - done) : ready;
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) done += got;
  }
  return true;
}

Result<std::string> await_child(pid_t child, int pipe, const Bounds& bounds) {
  // The CPU limit ends a loop. This ends a deadlock, with room for a busy machine.
  const int patience = 20 * bounds.cpu_seconds;
  Header header{};
  std::string reply;
  bool whole =
      read_all(pipe, &header, sizeof header, patience) && header.size <= bounds.memory_bytes;
  if (whole) {
    reply.resize(header.size);
    whole = read_all(pipe, reply.data(), reply.size(), patience);
  }
  close(pipe);
  if (!whole) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (whole && header.is_error == 0) return reply;
  if (whole) return Error{std::move(reply)};
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGKILL || signal == SIGXCPU) {
    return Error{
        fmt::format("it hung or was too slow, and was stopped after {} s", bounds.cpu_seconds)};
  }
  return Error{signal == 0 ? "it crashed" : fmt::format("it crashed ({})", strsignal(signal))};
}
#endif

}  // namespace

Bounds bounds_for(std::size_t input_bytes) {
  return {5 + static_cast<int>(input_bytes >> 20), (std::size_t{640} << 20) + 24 * input_bytes};
}

Result<std::string> run_isolated([[maybe_unused]] const Bounds& bounds,
                                 const std::function<std::string()>& work) {
#ifdef _WIN32
  return run_catching(work);
#else
  const auto cannot_start = [](int cause) {
    return Error{fmt::format("no process could be started for it ({})", std::strerror(cause))};
  };
  int ends[2];
  if (pipe(ends) != 0) return cannot_start(errno);
  const pid_t child = fork();
  const int cause = errno;
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) run_child(ends[1], bounds, work);
  if (child > 0) return await_child(child, ends[0], bounds);
  close(ends[0]);
  return cannot_start(cause);
#endif
}

}  // namespace animkiln::importers
