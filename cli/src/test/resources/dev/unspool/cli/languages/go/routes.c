#include "_cgo_export.h"

void churn(void) {
  for (volatile int i = 0; i < 40000; i++) {}
}

void churn_without_frame_pointer(void) {
  __asm__ volatile("mov $200000, %%ebp; 1: dec %%ebp; jnz 1b" ::: "rbp", "cc");
}

void call_back(void) { route_back_2(); }
