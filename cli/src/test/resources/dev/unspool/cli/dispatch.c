// A loop with an inlined call, a call through a pointer that mostly has one target, and dead code.
#define KEEP __attribute__((noinline))

volatile long sink;

static inline __attribute__((always_inline)) long blend(long x) {
  if (x % 3 == 0)
    sink = x;
  return x * 7;
}

KEEP long usual(long x) {
  return blend(x) + 1;
}

KEEP long rare(long x) {
  return x ^ sink;
}

KEEP long unused(long x) {
  return x - sink;
}

long (*volatile handlers[8])(long) = {usual, usual, usual, usual, usual, usual, usual, rare};

static KEEP long dispatch(long i) {
  long sum = handlers[i & 7](i);
  if (__builtin_expect(i < 0, 1)) // a false hint, for a profile to correct
    sum += unused(i);
  for (long k = 0; k < (i & 3); k++)
    sink = k;
  return sum;
}

long work(long rounds) {
  long sum = 0;
  for (long i = sink; i < rounds; i++)
    sum += dispatch(i);
  return sum;
}

#ifndef LIBRARY
int main(void) {
  sink = work(25000000);
  return 0;
}
#endif
