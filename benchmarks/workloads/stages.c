// Four stages of about equal cost, for benchmarks/diff-check. Two miss the cache, and two compute.
// Usage: stages ROUNDS [STAGE PERCENT], which gives one stage so much more work.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 1 << 24, STAGES = 4 }; // 64 MB
static uint32_t table[SLOTS];
static volatile uint64_t sink;

// Each load waits for the one before it.
__attribute__((noipa)) static void chase(long steps) {
  static uint32_t at;
  uint32_t next = at;
  while (steps--) next = table[next];
  at = next;
}

// The loads overlap.
__attribute__((noipa)) static void gather(long steps) {
  static uint64_t state = 1;
  uint64_t sum = 0, at = state;
  while (steps--) sum += table[(at = at * 6364136223846793005 + 1) >> 40];
  state = at, sink = sum;
}

__attribute__((noipa)) static void hash(long steps) {
  uint64_t sum = sink;
  while (steps--) sum = sum * 6364136223846793005 + (sum >> 29);
  sink = sum;
}

__attribute__((noipa)) static void divide(long steps) {
  uint64_t sum = sink;
  while (steps--) sum = (sum + 0x9e3779b97f4a7c15) / (steps | 3);
  sink = sum;
}

int main(int argc, char **argv) {
  const char *names[STAGES] = {"chase", "gather", "hash", "divide"};
  void (*stages[STAGES])(long) = {chase, gather, hash, divide};
  long steps[STAGES] = {4000, 60000, 400000, 120000};
  for (int i = 0; argc > 3 && i < STAGES; i++)
    if (!strcmp(argv[2], names[i])) steps[i] += steps[i] * atoi(argv[3]) / 100;
  for (uint32_t i = 0; i < SLOTS; i++) table[i] = (i * 1664525 + 1013904223) % SLOTS; // one cycle
  for (int round = atoi(argv[1]); round; round--)
    for (int i = 0; i < STAGES; i++) stages[i](steps[i]);
}
