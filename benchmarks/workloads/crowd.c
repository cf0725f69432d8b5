// crowd THREADS ROUNDS: each thread computes a little and sleeps a little, again and again.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int rounds;

static void *work(void *number) {
  unsigned seed = (size_t)number;
  for (int round = 0; round < rounds; round++) {
    for (volatile int left = rand_r(&seed) % 60000; left > 0; left--) {
    }
    usleep(rand_r(&seed) % 100000);
  }
  return NULL;
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  size_t threads = atoi(arguments[1]);
  rounds = atoi(arguments[2]);
  pthread_t all[threads];
  for (size_t i = 0; i < threads; i++)
    if (pthread_create(&all[i], NULL, work, (void *)i)) return 1;
  for (size_t i = 0; i < threads; i++) pthread_join(all[i], NULL);
}
