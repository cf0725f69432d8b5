// Loops in what GCC outlines, makes or copies. Each stores to a variable of its own.
#include <coroutine>
#include <ctime>

volatile long region, resumed, called, inlined;
int from[1024], to[1024];

[[gnu::noipa]] void parallel() {
  to[0]++;
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < 1024; i++)
    region = i;
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

[[gnu::noipa]] Task coroutine(int n) {
  co_await std::suspend_never();
  for (int i = 0; i < n; i++)
    resumed = i;
}

[[gnu::noipa]] void lambdas(int n, int step) {
  [n,
   step]() __attribute__((noinline)) {
    for (int i = 0; i < n; i += step)
      called = i;
  }();
  [n,
   step] {
    for (int i = 0; i < n; i += step)
      inlined = i;
  }();
}

[[gnu::noipa]] void vectorised() {
  for (int i = 0; i < 1024; i++)
    to[i] = from[i] * 3;
}

int main() {
  while (clock() < CLOCKS_PER_SEC / 2)
    for (int i = 0; i < 100; i++) {
      parallel();
      coroutine(1024);
      lambdas(1024, 1);
      vectorised();
    }
}
