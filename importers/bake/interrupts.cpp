#include "importers/bake/interrupts.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace animkiln::importers {
namespace {

// The handler and a guard each write their own variable and then read the other's, so at least one
// of them sees that both have come.
std::atomic<int> pending_signal;
std::atomic<int> live_guards;
std::atomic<EndProgram> end_program;

void on_interrupt(int signal) {
  pending_signal = signal;
  if (live_guards == 0) end_program.load()(signal);
}

void release_guard() {
  if (--live_guards == 0 && pending_signal != 0) end_program.load()(pending_signal);
}

void handle(int signal) {
  if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
#ifndef _WIN32
  sigset_t blocked;  // As it is, inside its own handler.
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
#endif
  std::raise(signal);
  std::_Exit(128 + signal);  // A container's first process survives a signal's default action.
}

void handle_interrupts(EndProgram end) {
  end_program = end;
  handle(SIGINT);
  handle(SIGTERM);
#ifdef SIGHUP
  handle(SIGHUP);
#endif
}

InterruptGuard::InterruptGuard() {
  ++live_guards;
  if (pending_signal == 0) return;
  release_guard();
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

InterruptGuard::~InterruptGuard() { release_guard(); }

}  // namespace animkiln::importers
