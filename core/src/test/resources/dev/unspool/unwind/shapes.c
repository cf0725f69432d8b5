/* Functions with every shape of frame. Each calls the next, so a stack is known by its leaf. */
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

volatile long sink;
volatile double real;

APART long leaf(long n) {
  for (int i = 0; i < 3; i++) sink += n;
  return n;
}

APART long floating(long n) {
  double kept = real * 3;
  real = kept + leaf(n);
  return n + 1;
}

APART long wrapped(long n) { return n & 8 ? n : floating(n) + n; }

APART long dynamic(long n) {
  volatile char bytes[(n & 63) + 1];
  bytes[0] = n;
  return wrapped(n) + bytes[0];
}

APART long aligned(long n) {
  volatile long words[8] __attribute__((aligned(64)));
  words[n & 7] = n;
  return dynamic(n) + words[n & 7];
}

APART long large(long n) {
  volatile char bytes[5000];
  bytes[n & 4095] = n;
  return aligned(n) + bytes[n & 4095];
}

APART long choose(long n) {
  switch (n & 7) {
    case 0: return large(n) + 3;
    case 1: return large(n + 5) * n;
    case 2: sink = n; return n * 7;
    case 3: return large(n - 1) ^ n;
    case 4: return large(n * 3) - n;
    case 5: sink++; return 2;
    default: return large(n) | 1;
  }
}

long (*volatile hook)(long) = choose;

APART __attribute__((noreturn)) void endless(long rounds) {
  for (long n = 0; n < rounds; n++) sink += hook(n);
  _Exit(0);
}

static const struct itimerval SOON = {{0, 0}, {0, 2000}};

// It sets the timer anew when it is done, so that both it and the rest get time on any processor.
APART void handler(int signal) {
  for (int i = 0; i < 1000000; i++) sink += signal;
  setitimer(ITIMER_REAL, &SOON, 0);
}

int main(int count, char **arguments) {
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &SOON, 0);
  endless(3000000L * count);
}
