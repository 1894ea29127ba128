#include "launcher/broker/stopped_call.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <cerrno>
#include <climits>
#include <cstring>

namespace tcsexam {
namespace {

constexpr int kArgumentCount = 6;
constexpr size_t kWordBytes = sizeof(long);
constexpr size_t kPieceBytes = 512;

#ifdef __x86_64__
constexpr int kFirstPreservedArgument = 0;

auto& argument_register(auto& registers, int index) {
  const decltype(&registers.rdi) places[kArgumentCount] = {
      &registers.rdi, &registers.rsi, &registers.rdx, &registers.r10, &registers.r8, &registers.r9};
  return *places[index];
}
auto& result_register(auto& registers) {
  return registers.rax;
}
auto& number_register(auto& registers) {
  return registers.orig_rax;
}
auto& stack_register(auto& registers) {
  return registers.rsp;
}
void cancel_call(int, user_regs_struct& registers) {
  registers.orig_rax = ~0ULL;
}
#else
constexpr int kFirstPreservedArgument = 1;  // The first one's register takes the result.
constexpr int kNumberRegister = 8;

auto& argument_register(auto& registers, int index) {
  return registers.regs[index];
}
auto& result_register(auto& registers) {
  return registers.regs[0];
}
auto& number_register(auto& registers) {
  return registers.regs[kNumberRegister];
}
auto& stack_register(auto& registers) {
  return registers.sp;
}
void cancel_call(int thread, user_regs_struct&) {
  int no_call = -1;
  iovec vector{&no_call, sizeof no_call};
  ptrace(PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, &vector);
}
#endif

}  // namespace

std::optional<StoppedCall> StoppedCall::of(int thread) {
  StoppedCall call;
  call.thread_ = thread;
  iovec vector{&call.registers_, sizeof call.registers_};
  if (ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &vector) < 0) return std::nullopt;
  return call;
}

long StoppedCall::number() const {
  return static_cast<int>(number_register(registers_));  // The kernel ignores the upper half.
}

uint64_t StoppedCall::argument(int index) const {
  return argument_register(registers_, index);
}

uint64_t StoppedCall::stack_pointer() const {
  return stack_register(registers_);
}

long StoppedCall::result() const {
  return static_cast<long>(result_register(registers_));
}

void StoppedCall::set_argument(int index, uint64_t value) {
  argument_register(registers_, index) = value;
  store_registers();
}

void StoppedCall::skip(long result) {
  cancel_call(thread_, registers_);
  result_register(registers_) = result;
  store_registers();
}

void StoppedCall::restore_arguments(const StoppedCall& entry) {
  for (int index = kFirstPreservedArgument; index < kArgumentCount; ++index) {
    argument_register(registers_, index) = entry.argument(index);
  }
  store_registers();
}

// This fails only for a thread that has been killed, which makes no more calls.
void StoppedCall::store_registers() {
  iovec vector{&registers_, sizeof registers_};
  ptrace(PTRACE_SETREGSET, thread_, NT_PRSTATUS, &vector);
}

// Reads whole aligned words, which never cross into an unmapped page.
bool StoppedCall::read(uint64_t address, void* buffer, size_t size) const {
  for (size_t done = 0; done < size;) {
    const size_t offset = (address + done) % kWordBytes;
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, thread_, address + done - offset, nullptr);
    if (errno != 0) return false;
    const size_t count = std::min(kWordBytes - offset, size - done);
    std::memcpy(static_cast<char*>(buffer) + done, reinterpret_cast<const char*>(&word) + offset,
                count);
    done += count;
  }
  return true;
}

// Reads aligned pieces, which never cross into an unmapped page. Some containers allow ptrace but
// not process_vm_readv.
std::optional<std::string> StoppedCall::read_path(uint64_t address) const {
  std::string path;
  while (path.size() < PATH_MAX) {
    char piece[kPieceBytes];
    const uint64_t place = address + path.size();
    size_t size = kPieceBytes - place % kPieceBytes;
    const iovec here{piece, size}, there{reinterpret_cast<void*>(place), size};
    if (process_vm_readv(thread_, &here, 1, &there, 1, 0) < 0) {
      size = kWordBytes - place % kWordBytes;
      if (!read(place, piece, size)) break;
    }
    const size_t length = strnlen(piece, size);
    path.append(piece, length);
    if (length < size) return path;
  }
  return std::nullopt;
}

bool StoppedCall::write_path(uint64_t address, const std::string& path) const {
  for (size_t done = 0; done <= path.size(); done += kWordBytes) {
    long word = 0;
    path.copy(reinterpret_cast<char*>(&word), kWordBytes, done);
    if (ptrace(PTRACE_POKEDATA, thread_, address + done, word) < 0) return false;
  }
  return true;
}

}  // namespace tcsexam
