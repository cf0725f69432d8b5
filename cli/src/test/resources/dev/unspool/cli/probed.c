/* Calls hit() 10 times itself, in each of 3 threads, in a forked child, and after an exec. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A marker as sys/sdt.h makes it, which is passed only while its semaphore says that it is watched. */
volatile unsigned short watched __attribute__((section(".probes")));
#define MARK                                                                                  \
  if (watched)                                                                                \
  __asm__ volatile("1: nop; .pushsection .note.stapsdt,\"\",%note; .balign 4; .long 8, 3f-2f, 3;" \
                   ".asciz \"stapsdt\"; 2: .quad 1b, 0, watched;"                             \
                   ".asciz \"shop\", \"sale\", \"\"; 3: .balign 4; .popsection")

static volatile int signals;
static void count(int signal) { signals++; }

void hit(void) { MARK; }

static void *work(void *unused) {
  for (int i = 0; i < 10; i++) hit();
  return 0;
}

int main(int words, char **word) {
  if (words == 2) getchar(); /* until it has been attached to */
  work(0);
  if (words == 3) return 0;
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) if (pthread_create(threads + i, 0, work, 0)) return 1;
  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
  int child = fork(), status;
  if (child == 0) {
    work(0);
    raise(SIGSTOP);
    execl(word[0], word[0], "once", "more", NULL);
  }
  if (waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status)) return 2;
  kill(child, SIGCONT);
  waitpid(child, &status, 0);
  signal(SIGUSR1, count);
  raise(SIGUSR1);
  MARK;
  return status == 0 && signals == 1 ? 7 : 3;
}
