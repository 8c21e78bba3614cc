#pragma once

namespace animkiln::importers {

/// Ends the program for a signal, from any thread or from a signal handler.
using EndProgram = void (*)(int signal);

/// Ends the program as the signal does by default, so that a shell or a build tool sees why.
void end_by_signal(int signal);

/// Has SIGINT, SIGTERM and SIGHUP call `end` as soon as no `InterruptGuard` lives. A signal that is
/// being ignored, as under `nohup`, stays so. Only a program calls this, never the library.
void handle_interrupts(EndProgram end = end_by_signal);

/// Delays an interrupt while it lives, so that a temporary file can be renamed or removed first.
/// Once an interrupt is waiting, the constructor never returns, so guards must not nest.
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
};

}  // namespace animkiln::importers
