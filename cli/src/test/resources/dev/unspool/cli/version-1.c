// The program of version-1.data. Each write to `watched` is a sample of two events. It was built
// with `gcc -O1 -static -fno-optimize-sibling-calls`, and recorded under `env -i` with
// `unspool record --call-graph dwarf,8192 --no-join -e mem:ADDRESS/name=all/u
// -e mem:ADDRESS/name=two,max-stack=2/u`.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

volatile int watched;

__attribute__((noinline)) void poke(int value) { watched = value; }

__attribute__((noinline)) void under_large_frame(void) {
  volatile char large[20000];
  for (int i = 0; i < 20000; i++) large[i] = 0;
  poke(large[0]);
}

int main(void) {
  poke(0);
  signal(SIGUSR1, poke);
  raise(SIGUSR1);
  under_large_frame();
  // push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret
  char *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), path[64];
  memcpy(code, "\x55\x48\x89\xe5\xff\xd7\x5d\xc3", 8);
  sprintf(path, "/tmp/perf-%d.map", getpid());
  FILE *map = fopen(path, "w");
  fprintf(map, "%lx 8 generated\n", (long)code);
  fclose(map);
  ((void (*)(void (*)(int)))code)(poke);
  usleep(200000);
}
