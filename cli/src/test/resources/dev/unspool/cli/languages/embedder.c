// Links to Python, and starts it only if it is given arguments, after some work of its own.
#include <time.h>

int Py_BytesMain(int count, char **words);

int main(int count, char **words) {
  while (clock() < CLOCKS_PER_SEC / 5) {}
  return count > 1 ? Py_BytesMain(count, words) : 0;
}
