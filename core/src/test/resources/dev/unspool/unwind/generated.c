/* Calls back through generated code: a method that keeps a frame pointer, and Python's trampoline. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

typedef void step(void (*)(void));
static const char method[] = "\x55\x48\x89\xe5\x48\x83\xec\x20\xff\xd7\xc9\xc3";
static const char trampoline[] = "\x48\x83\xec\x08\xff\xd7\x48\x83\xc4\x08\xc3";
static char *code;
volatile long sink;

__attribute__((noipa)) void leaf(void) {
  for (long i = 0; i < 40000000; i++) sink += i;
}

__attribute__((noipa)) void middle(void) {
  ((step *)code)(leaf);
  sink++;
}

__attribute__((noipa)) void *outer(void *unused) {
  ((step *)(code + 64))(middle);
  return unused;
}

int main(void) {
  pthread_t thread;
  code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, method, sizeof method);
  memcpy(code + 64, trampoline, sizeof trampoline);
  pthread_create(&thread, 0, outer, 0);
  return pthread_join(thread, 0);
}
