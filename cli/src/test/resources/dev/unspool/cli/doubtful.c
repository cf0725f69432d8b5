// Stacks that invite a wrong guess. The first argument chooses one.
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))
#define AFTER __asm__ volatile("" ::: "memory")

static long millis(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

KEEP void spin(void) {
  for (long i = 1000000; i; i--) AFTER;
}

// Generated code. Both kinds call their argument: one has a frame record and an old return address
// in its frame, and the other has no frame pointer.
static const char FRAMED[] =
    "\x55\x48\x89\xe5"      // push %rbp; mov %rsp,%rbp
    "\x56\x56\xff\xd7"      // push %rsi twice; call *%rdi
    "\xc9\xc3";             // leave; ret
static const char FRAMELESS[] =
    "\x48\x83\xec\x18"      // sub $24,%rsp
    "\xff\xd7"              // call *%rdi
    "\x48\x83\xc4\x18\xc3"; // add $24,%rsp; ret
typedef void method(void (*)(void), void *);
static char *code;
static void *stale;

KEEP void remember(void) { stale = __builtin_return_address(0); }
KEEP void bystander(void (*call)(void)) { call(); AFTER; }
KEEP void inner(void) { ((method *)(code + 64))(spin, stale); AFTER; }
KEEP void outer(void) { ((method *)code)(inner, stale); AFTER; }

static void generated(void) {
  code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, FRAMED, sizeof FRAMED);
  memcpy(code + 64, FRAMELESS, sizeof FRAMELESS);
  bystander(remember);
  while (millis() < 500) outer();
}

static ucontext_t scheduler, task;

KEEP void fiber(void) {
  for (;;) {
    for (int i = 0; i < 1000; i++) swapcontext(&task, &scheduler);
    spin();
  }
}

static void fibers(void) {
  static char stack[1 << 16];
  getcontext(&task);
  task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&task, fiber, 0);
  while (millis() < 500)
    for (int i = 0; i < 1000; i++) swapcontext(&scheduler, &task);
}

// Every call is computed, so the code rules out none of the stacks that a later look would show.
KEEP void wide(void) {
  char buffer[100000];
  __asm__ volatile("" ::"r"(buffer) : "memory");
  spin(); AFTER;
}
KEEP void doze(void) { usleep(20000); AFTER; }
static void (*volatile chosen[])(void) = {wide, doze};
KEEP void works(void) { chosen[0](); AFTER; }
KEEP void rests(void) { chosen[1](); AFTER; }

static void returned(void) {
  for (int i = 0; i < 40; i++) {
    for (int k = 0; k < 8; k++) works();
    rests();
  }
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "generated")) generated();
  if (!strcmp(argv[1], "fibers")) fibers();
  if (!strcmp(argv[1], "returned")) returned();
  return 0;
}
