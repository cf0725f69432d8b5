// Functions to which GCC's debug information gives no line, or no linkage name.
volatile long inlined, called, generic, built;

namespace {
struct Hidden {
  __attribute__((noipa)) Hidden(long k) {
    for (int i = 0; i < 30; i++)
      built = k;
  }
};
}

template <class F> __attribute__((noinline)) void each(long n, F f) {
  for (long i = 0; i < n; i++)
    f(i);
}

int main(int count, char **) {
  long n = count * 3000000L;
  each(n, [](long k) {
    for (int i = 0; i < 30; i++)
      inlined = k;
  });
  each(n, [](long k) __attribute__((noinline)) {
    for (int i = 0; i < 30; i++)
      called = k;
  });
  each(n, [](auto k) {
    for (int i = 0; i < 30; i++)
      generic = k;
  });
  for (long i = 0; i < n; i++)
    Hidden hidden(i);
}
