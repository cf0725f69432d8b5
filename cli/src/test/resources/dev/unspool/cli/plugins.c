// Loads each library in turn, many times, so that all lie at one address. Built with -DFIRST=spin -DSECOND=idle, or
// the other way round, it is such a library. Then the function that runs in one lies where the other's never does.
#include <dlfcn.h>
#include <time.h>

#ifdef FIRST
void FIRST(void) { for (volatile int i = 0; i < 3000000; i++) {} }
void SECOND(void) { for (volatile int i = 0; i < 3000000; i++) {} }
#else
int main(int argc, char **argv) {
  for (int turn = 0; clock() < CLOCKS_PER_SEC / 2; turn++) {
    void *library = dlopen(argv[1 + turn % (argc - 1)], RTLD_NOW);
    ((void (*)(void)) dlsym(library, "spin"))();
    dlclose(library);
  }
}
#endif
