// A fork server for tests. Each copy counts itself, and gives its first argument to the shell.
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" const char** tcsexam_serve_forks();

int copies = 0;

int main(int count, char** arguments) {
  if (count > 1) {
    pthread_t thread;
    pthread_create(
        &thread, nullptr,
        [](void*) -> void* {
          pause();
          return nullptr;
        },
        nullptr);
  }
  setenv("SERVER", std::to_string(getpid()).c_str(), 1);
  setenv("ADDRESS", std::to_string(reinterpret_cast<size_t>(&copies)).c_str(), 1);
  const char** job = tcsexam_serve_forks();
  setenv("COPIES", std::to_string(++copies).c_str(), 1);
  execl("/bin/sh", "sh", "-c", job[0], nullptr);
  return 1;
}
