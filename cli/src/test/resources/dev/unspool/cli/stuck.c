/* Two threads that take two locks in opposite orders, beside three that have nothing to do. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_mutex_t accounts = PTHREAD_MUTEX_INITIALIZER, journal = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t each_has_one;

static void *transfer(void *unused) {
  pthread_mutex_lock(&accounts), pthread_barrier_wait(&each_has_one);
  pthread_mutex_lock(&journal);
  return unused;
}

static void *idle(void *unused) {
  for (;;) pause();
}

static void audit(void) {
  pthread_mutex_lock(&journal), pthread_barrier_wait(&each_has_one);
  puts("ready"), fflush(stdout);
  pthread_mutex_lock(&accounts);
}

int main(void) {
  pthread_t thread;
  alarm(120);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  pthread_barrier_init(&each_has_one, 0, 2);
  for (int i = 0; i < 3; i++) pthread_create(&thread, 0, idle, 0), pthread_setname_np(thread, "worker");
  pthread_create(&thread, 0, transfer, 0);
  audit();
}
