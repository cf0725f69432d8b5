#include <pthread.h>

#include "_cgo_export.h"

void churn(void) {
  for (volatile int i = 0; i < 40000; i++) {}
}

void churn_without_frame_pointer(void) {
  __asm__ volatile("mov $200000, %%ebp; 1: dec %%ebp; jnz 1b" ::: "rbp", "cc");
}

void call_back(void) { route_back_2(); }

static void *in_thread(void *nothing) {
  route_back_2();
  return nothing;
}

void call_back_from_thread(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, in_thread, NULL) == 0) pthread_join(thread, NULL);
}
