// Threads that wait: for each other ("handover"), or for the one CPU that they share ("rivals").
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 3 };

static int channel[2];
static volatile long sink;

__attribute__((noinline)) static void *consume(void *unused) {
  pthread_setname_np(pthread_self(), "consumer");
  for (char item; sink < ITEMS && read(channel[0], &item, 1) == 1;) sink++;
  return unused;
}

__attribute__((noinline)) static void produce(void) {
  for (int i = 0; i < ITEMS; i++) {
    usleep(100000);
    if (write(channel[1], "x", 1) != 1) _exit(1);
  }
}

__attribute__((noinline)) static void *spin(void *unused) {
  struct timespec used;
  do {
    for (int i = 0; i < 100000; i++) sink++;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  } while (used.tv_nsec < 100000000);
  return unused;
}

int main(int count, char **words) {
  pthread_t first, second;
  if (count > 1 && strcmp(words[1], "handover") == 0) {
    if (pipe(channel) != 0) return 1;
    pthread_create(&first, 0, consume, 0);
    produce();
  } else {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    pthread_create(&first, 0, spin, 0);
    pthread_create(&second, 0, spin, 0);
    while (pthread_tryjoin_np(second, 0) != 0) usleep(2000);
  }
  return pthread_join(first, 0);
}
