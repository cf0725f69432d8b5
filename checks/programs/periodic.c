/* Does the same work in each period: an interpreter, a sort, floating point and strings.
 * The argument is the number of periods. */
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

static volatile long sink;
static unsigned state;

static unsigned next(void) { return (state = state * 1103515245 + 12345) >> 16; }

KEEP static long interpret(int steps) {
  long a = 1, b = 2;
  while (steps--) {
    switch (next() % 7) {
      case 0: a += b; break;
      case 1: b ^= a << 1; break;
      case 2: if (a & 1) sink = b; break;
      case 3: a = a / 3 + 1; break;
      case 4: b = b % 11; break;
      case 5: sink = a; break;
      default: b++;
    }
  }
  return a + b;
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

KEEP static long sort(void) {
  int values[60];
  for (int i = 0; i < 60; i++) values[i] = next() % 1000;
  qsort(values, 60, sizeof values[0], compare);
  return values[30];
}

KEEP static long escape(double x, double y) {
  double a = 0, b = 0;
  long n = 0;
  for (; n < 20 && a * a + b * b < 4; n++) {
    double t = a * a - b * b + x;
    b = 2 * a * b + y, a = t;
  }
  return n;
}

KEEP static long words(const char *text) {
  long count = 0;
  for (; (text = strchr(text, ' ')); text++) count += strlen(text) & 1;
  return count;
}

KEEP void period(void) {
  static const char *volatile text = "a stack is whole and true or it says why it is not";
  state = 1;
  sink = interpret(600);
  sink = sort();
  for (int i = 0; i < 60; i++) sink = escape(i / 20.0 - 2, 0.4);
  for (int i = 0; i < 10; i++) sink = words(text);
}

int main(int count, char **arguments) {
  for (long left = count > 1 ? atol(arguments[1]) : 1; left > 0; left--) period();
}
