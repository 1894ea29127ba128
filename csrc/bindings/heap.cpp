// A setting of the C library's allocator, for commands that own their process.
#include <malloc.h>

#include "bindings/binding.h"

namespace tcsexam {
namespace {

// With several threads, glibc hands the buffers of one file back to the kernel just before the next
// file needs them. Each page is then faulted in and cleared anew, under a lock that all threads
// share.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);  // The most that glibc allows.
  mallopt(M_TRIM_THRESHOLD, 128 * kMegabyte);
#endif
}

const Binding binding([](py::module_& module) {
  module.def("keep_freed_memory", &keep_freed_memory);
});

}  // namespace
}  // namespace tcsexam
