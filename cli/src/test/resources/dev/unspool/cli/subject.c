// Behaves in the known ways that the recorder's tests need. The first argument chooses one.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, noclone))

volatile long watched;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int channel[2];

static long now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

KEEP void burn(void) {
  for (volatile int i = 0; i < 1000000; i++) {}
}

KEEP void spin(long millis) {
  long end = now(CLOCK_THREAD_CPUTIME_ID) + millis * 1000000;
  while (now(CLOCK_THREAD_CPUTIME_ID) < end) burn();
}

KEEP void descend(int depth, long millis) {
  if (depth > 1) descend(depth - 1, millis);
  else spin(millis);
}

KEEP void *worker(void *millis) {
  pthread_setname_np(pthread_self(), "worker");
  spin((long)millis);
  return 0;
}

KEEP void poke(void) { watched = 1; }

KEEP void *holder(void *unused) {
  usleep(200000);
  pthread_mutex_unlock(&lock);
  usleep(100000);
  return (void *)write(channel[1], "", 1);
}

KEEP void sleeps(void) { for (int i = 0; i < 10; i++) usleep(30000); }
KEEP void locks(void) { pthread_mutex_lock(&lock); }
KEEP void reads(void) { char byte; if (read(channel[0], &byte, 1) != 1) abort(); }

// Prints the nanoseconds that a function spent off the CPU.
KEEP void timed(const char *name, void (*function)(void)) {
  long before = now(CLOCK_MONOTONIC) - now(CLOCK_THREAD_CPUTIME_ID);
  function();
  printf("%s %ld\n", name, now(CLOCK_MONOTONIC) - now(CLOCK_THREAD_CPUTIME_ID) - before);
}

// Counts down from its argument, wherever it is copied to.
#ifdef __x86_64__
static const unsigned char LOOP[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
#else
static const unsigned LOOP[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0};
#endif

KEEP void generate(void) {
  char *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), path[64];
  memcpy(code, LOOP, sizeof LOOP);
  __builtin___clear_cache(code, code + sizeof LOOP);
  sprintf(path, "/tmp/perf-%d.map", getpid());
  FILE *map = fopen(path, "w");
  fprintf(map, "%lx %zx generated_loop\n", (long)code, sizeof LOOP);
  fclose(map);
  puts(path);
  ((void (*)(long))code)(1000000000);
}

int main(int argc, char **argv) {
  long number = argc > 2 ? atol(argv[2]) : 0;
  pthread_t thread;
  if (!strcmp(argv[1], "deep")) {
    descend(number, atol(argv[3]));
  } else if (!strcmp(argv[1], "threads")) {
    pthread_create(&thread, 0, worker, (void *)number);
    spin(number);
    pthread_join(thread, 0);
  } else if (!strcmp(argv[1], "late")) { // starts a thread once its input has ended
    puts("ready");
    fflush(stdout);
    getchar();
    pthread_create(&thread, 0, worker, (void *)number);
    spin(number);
    pthread_join(thread, 0);
  } else if (!strcmp(argv[1], "poke")) {
    while (number--) poke(), getppid();
  } else if (!strcmp(argv[1], "fault")) {
    char *pages = mmap(0, number * getpagesize(), 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, number * getpagesize(), MADV_NOHUGEPAGE);
    while (number--) pages[number * getpagesize()] = 1;
  } else if (!strcmp(argv[1], "wait")) {
    timed("sleeps", sleeps);
    if (pipe(channel)) abort();
    pthread_mutex_lock(&lock);
    pthread_create(&thread, 0, holder, 0);
    timed("locks", locks);
    timed("reads", reads);
  } else if (!strcmp(argv[1], "generate")) {
    generate();
  }
  return 0;
}
