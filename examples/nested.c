/* Five nested calls, each with a fifth of the work. Linked statically, this is the program whose
   DWARF stacks perf 6.1 leaves one frame deep. */
#include <stdlib.h>

static volatile long sink;

void fifth(long steps) {
  for (long i = 0; i < steps; i++) sink++;
}

void fourth(long steps) {
  for (long i = 0; i < steps; i++) sink++;
  fifth(steps);
}

void third(long steps) {
  for (long i = 0; i < steps; i++) sink++;
  fourth(steps);
}

void second(long steps) {
  for (long i = 0; i < steps; i++) sink++;
  third(steps);
}

void first(long steps) {
  for (long i = 0; i < steps; i++) sink++;
  second(steps);
}

int main(int argc, char **argv) {
  first(argc > 1 ? atol(argv[1]) : 150000000);
  return 0;
}
