/* Work during which stops and steps must go unnoticed. Each argument names a part, and the first broken
 * expectation ends the program with its line. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#if __has_include(<sys/rseq.h>) && defined __x86_64__
#include <sys/rseq.h>
#endif

#define KEEP __attribute__((noipa))
#define EXPECT(truth) ((truth) ? 0 : (printf("line %d: %s\n", __LINE__, #truth), exit(1), 0))
#define FOR_MILLIS(n) for (long end = cpu_millis() + (n); cpu_millis() < end;)

static volatile long sink;

static long cpu_millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

KEEP long even(long n) { return n / 2; }
KEEP long odd(long n) { return 3 * n + 1; }
static long (*volatile by_pointer)(long) = odd;

KEEP void work(long rounds) {
  for (long n = 27; rounds--;) sink = n = n == 1 ? 27 : n & 1 ? by_pointer(n) : even(n);
}

KEEP void plain(void) { FOR_MILLIS(150) work(200000); }

static void reap(pid_t child, int code) {
  int status;
  EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == code);
}

static volatile int received;

static void count_in_order(int signal, siginfo_t *info, void *context) {
  EXPECT(info->si_value.sival_int == received);
  received++;
}

static void unexpected(int signal) { EXPECT(signal == 0); }

static void signals(void) {
  struct sigaction action = {.sa_sigaction = count_in_order, .sa_flags = SA_SIGINFO};
  sigfillset(&action.sa_mask);
  sigaction(SIGRTMIN + 1, &action, 0);
  signal(SIGTRAP, unexpected), signal(SIGURG, unexpected), signal(SIGWINCH, unexpected);
  pid_t child = fork();
  for (int i = 0; !child; i++, usleep(i % 4 ? 0 : 3000)) {
    if (i == 400) _exit(0);
    while (sigqueue(getppid(), SIGRTMIN + 1, (union sigval){i})) {}
  }
  while (received < 400) work(1000);
  reap(child, 0);
  plain();
}

/* None of these calls may be cut short, not even by a signal that is ignored. */
static void blocking(void) {
  static char data[1 << 18];
  int ends[2], poller = epoll_create1(0);
  EXPECT(pipe(ends) == 0);
  pid_t child = fork();
  if (!child) {
    close(ends[1]);
    while (read(ends[0], data, sizeof data) > 0) {}
    _exit(0);
  }
  for (int i = 0; i < 150; i++) {
    work(100000);
    EXPECT(write(ends[1], data, sizeof data) == sizeof data);
    EXPECT(epoll_wait(poller, &(struct epoll_event){0}, 1, 1) == 0);
  }
  close(ends[1]);
  reap(child, 0);
#ifdef __x86_64__
  if (!(child = fork()))
    for (;; usleep(2000)) kill(getppid(), SIGCHLD);
  for (int i = 0; i < 100; i++) {
    work(100000);
    EXPECT(epoll_wait(poller, &(struct epoll_event){0}, 1, 1) == 0);
  }
  kill(child, SIGKILL), wait(0);
#endif
}

static volatile int is_over;

static void *spawn_children(void *unused) {
  while (!is_over) {
    pid_t children[16];
    for (int i = 0; i < 16; i++)
      if (!(children[i] = fork())) usleep(100000 + 3000 * i), _exit(3);
    for (int i = 0; i < 16; i++)
      while (!waitpid(children[i], 0, WNOHANG)) work(20000);
  }
  return unused;
}

/* The SIGCHLD of a traced thread's child would wake the thread that waits. */
static void server(void) {
  pthread_t other;
  is_over = 0;
  pthread_create(&other, 0, spawn_children, 0);
  for (int i = 0, poller = epoll_create1(0); i < 30; i++)
    EXPECT(epoll_wait(poller, &(struct epoll_event){0}, 1, 25) == 0);
  is_over = 1, pthread_join(other, 0);
}

/* A wait that began anew at each look would last longer. At most its start may meet a stop. */
static void undisturbed(void) {
  struct rusage before, after;
  int poller = epoll_create1(0);
  getrusage(RUSAGE_THREAD, &before);
  EXPECT(epoll_wait(poller, &(struct epoll_event){0}, 1, 400) == 0);
  getrusage(RUSAGE_THREAD, &after);
  EXPECT(after.ru_nvcsw - before.ru_nvcsw <= 4);
  plain();
}

/* Calls that move much data spend their time in the kernel, where a stop would cut them short. */
static void transfers(void) {
  static char data[1 << 20];
  int ends[2], zero = open("/dev/zero", O_RDONLY);
  EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  pid_t child = fork();
  close(ends[child != 0]);
  for (int i = 0; i < 200; i++) {
    if (child) {
      EXPECT(read(zero, data, sizeof data) == sizeof data);
      data[sizeof data - 1] = i;
      EXPECT(send(ends[0], data, sizeof data, 0) == sizeof data);
    } else {
      EXPECT(recv(ends[1], data, sizeof data, MSG_WAITALL) == sizeof data && data[sizeof data - 1] == (char)i);
    }
  }
  if (!child) _exit(0);
  reap(child, 0);
  plain();
}

/* A debugger can take a thread between two samples, and keeps it for as long as it likes. */
static void debugged(void) {
  pid_t child = fork();
  if (!child)
    for (;;) work(1000);
  plain();
  while (ptrace(PTRACE_SEIZE, child, 0, 0)) {
    EXPECT(errno == EPERM);
    usleep(300);
  }
  plain();
  EXPECT(waitpid(child, 0, WNOHANG) == 0);
  kill(child, SIGKILL), wait(0);
}

KEEP void descend(int levels) {
  volatile char locals[200];
  levels ? descend(levels - 1) : plain();
  locals[0] = 0;
}

static void deep(void) { descend(3000); }

static void masked(void) {
  sigset_t all, before = {0}, now = {0};
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, 0), sigprocmask(0, 0, &before);
  FOR_MILLIS(200) {
    work(20000);
    sigprocmask(0, 0, &now);
    EXPECT(memcmp(&before, &now, 8) == 0);
    EXPECT(sigpending(&now) == 0 && sigisemptyset(&now));
  }
}

#ifdef __x86_64__
/* A stopping signal that arrives once it is blocked must be taken back before the thread is let go. */
static void dozing(void) {
  sigset_t all, none = {0};
  sigfillset(&all);
  signal(SIGURG, unexpected), signal(SIGWINCH, unexpected);
  for (int i = 0, poller = epoll_create1(0); i < 12; i++) {
    FOR_MILLIS(5) {
      sigprocmask(SIG_SETMASK, &none, 0), work(20000);
      sigprocmask(SIG_SETMASK, &all, 0), work(20000);
    }
    EXPECT(epoll_wait(poller, &(struct epoll_event){0}, 1, 60) == 0);
  }
  sigprocmask(SIG_SETMASK, &none, 0);
}
#endif

static void *thread(void *name) {
  prctl(PR_SET_NAME, name);
  FOR_MILLIS(30) work(100000);
  return name;
}

static void family(void) {
  for (int round = 0; round < 3; round++) {
    pthread_t other;
    pthread_create(&other, 0, thread, "thread");
    pid_t child = fork();
    if (!child) thread("forked"), execl("/proc/self/exe", "", "executed", (char *)0);
    pid_t borrower = vfork();
    if (!borrower) work(1000000), _exit(4);
    reap(borrower, 4), reap(child, 7);
    pthread_join(other, 0);
  }
}

static void jobs(void) {
  pid_t child = fork();
  if (!child)
    for (;;) work(1000);
  clockid_t clock;
  clock_getcpuclockid(child, &clock);
  for (int i = 0, status; i < 30; i++) {
    usleep(6000), kill(child, SIGSTOP);
    EXPECT(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    struct timespec before, after;
    clock_gettime(clock, &before), usleep(4000), clock_gettime(clock, &after);
    EXPECT((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec < 2000000);
    kill(child, SIGCONT);
    EXPECT(waitpid(child, &status, WCONTINUED) == child && WIFCONTINUED(status));
  }
  kill(child, SIGKILL), wait(0);
}

#ifdef __x86_64__
static void flags(void) {
  static char from[1 << 16] = {[65535] = 1}, to[1 << 16];
  FOR_MILLIS(150) for (int i = 0; i < 500; i++) {
    char *source = from, *target = to;
    long size = sizeof to, saved;
    to[65535] = 0;
    asm volatile("rep movsb; lea -128(%%rsp), %%rsp; pushf; pop %3; lea 128(%%rsp), %%rsp"
                 : "+S"(source), "+D"(target), "+c"(size), "=r"(saved)::"memory");
    EXPECT(to[65535] == 1 && (saved & 0x10100) == 0); /* neither trap nor resume */
  }
}

/* Each stop in the sequence aborts it, so a stepper that does not give up would never let it end. */
static void restartable(void) {
#ifdef RSEQ_SIG
  long commits = 0, wanted = 0;
  FOR_MILLIS(150) for (int i = 0; i < 20000; i++, wanted++) {
    asm volatile(".pushsection .data; .balign 32; 5: .long 0, 0; .quad 1f, 2f - 1f, 4f; .popsection\n"
                 "0: lea 5b(%%rip), %%rax; mov %%rax, %%fs:8(%1); 1: mov $9, %%ecx\n"
                 "3: cvtsi2sd %%ecx, %%xmm0; cvtsd2si %%xmm0, %%ecx; dec %%ecx; jnz 3b; incq %0\n"
                 "2: jmp 6f; .long %c2; 4: jmp 0b; 6:"
                 : "+m"(commits) : "r"(__rseq_offset), "i"(RSEQ_SIG) : "rax", "rcx", "xmm0", "memory");
  }
  EXPECT(commits == wanted);
#else
  plain();
#endif
}

/* Feeds changing numbers to many forms of instruction, and decides something on each result. */
#define THEN(jump) "; " jump " 1f; inc %%r8; 1:\n"
#define ANY_FLAG THEN("jo") THEN("jb") THEN("jbe") THEN("js") THEN("jp") THEN("jle")
#define SIZES(op, after) \
  op " %%bl, %%ah" after op " %%bx, %%ax" after op " %%eax, %%ebx" after op " %%rbx, %%rax" after \
  op " %%rax, (%%rsi)" after op " 1(%%rsi), %%ebx" after op " $-3, %%eax" after op " $0x91, %%al" after
#define SHIFTS(op) op " $3, %%ah" THEN("jb") op " %%bx" THEN("jz") op " %%cl, %%edx" THEN("js") \
  op " $41, %%rax" THEN("jc") "imul $-1234567, %%rbx, %%rcx; add %%rcx, %%rax; xor %%rax, %%rdx\n"

#define FLOATS(s, other) \
  "pxor %%xmm1, %%xmm1; cvtsi2" s " %%ebx, %%xmm1; movaps %%xmm1, %%xmm2; cvtsi2" s " %%r9, %%xmm2\n" \
  "div" s " %%xmm1, %%xmm2; mov" s " %%xmm2, 24(%%rsi); mul" s " %%xmm2, %%xmm2; sqrt" s " %%xmm2, %%xmm2\n" \
  "sub" s " 24(%%rsi), %%xmm1; ucomi" s " %%xmm1, %%xmm2" THEN("ja") "max" s " %%xmm1, %%xmm2\n" \
  "add" s " %%xmm2, %%xmm1; cvtt" s "2si %%xmm1, %%r10; min" s " %%xmm2, %%xmm1; cvt" s "2" other " %%xmm1, %%xmm2\n" \
  "movq %%xmm2, %%r11; add %%r11, %%r8; add %%r10, %%r8\n"

static void arithmetic(void) {
  long a = 1, b = 2, cell[4] = {3};
  FOR_MILLIS(400) for (int i = 0; i < 20000; i++) {
    a = a * 6364136223846793005 + 1, b ^= a >> 7;
    asm volatile(
        "lea -128(%%rsp), %%rsp\n" SIZES("add", ANY_FLAG) SIZES("adc", THEN("jl")) SIZES("sub", ANY_FLAG)
        SIZES("sbb", THEN("ja")) SIZES("cmp", THEN("jg")) SIZES("xor", THEN("jp")) SIZES("or", THEN("js"))
        SHIFTS("shl") SHIFTS("sar") SHIFTS("rol") SHIFTS("shr") SHIFTS("ror")
        "neg %%bx" ANY_FLAG "dec %%al" ANY_FLAG "not %%ebx; test %%bh, %%al" THEN("jz")
        "movsbq %%al, %%r9; movzwl %%bx, %%r10d; movswl (%%rsi), %%r11d; movslq %%eax, %%rcx\n"
        "cmp %%r10, %%r11; cmovl %%eax, %%ecx; setg %%dil; bt %%ebx, %%eax" THEN("jc") "bswap %%ebx\n"
        "mul %%ebx; add %%rdx, %%r9; imul %%rcx; add %%rdx, %%r9; add %%rbx, %%rax; mul %%r9\n"
        "or $1, %%r10d; cqo; idiv %%r10; add %%edx, %%eax; cltq; xor %%edx, %%edx; div %%r10d\n"
        "push %%rax; pushq (%%rsi); pop %%r9; pop %%r10; lea 7(%%r9,%%r10,4), %%r11d\n"
        FLOATS("sd", "ss") FLOATS("ss", "sd")
        "movq %%rbx, %%xmm1; movups %%xmm1, 8(%%rsi); cmpb $0, 9(%%rsi)" THEN("js")
        "mov %%ebx, %%ecx; and $3, %%ecx; jrcxz 3f; 2: loop 2b; 3: lea 128(%%rsp), %%rsp"
        : "+a"(a), "+b"(b) : "S"(cell) : "rcx", "rdx", "rdi", "r8", "r9", "r10", "r11", "xmm1", "xmm2", "memory");
  }
}
#endif

static volatile long shared;

static void *flip(void *unused) {
  FOR_MILLIS(150) for (int i = 0; i < 100000; i++) if (++shared & 64) even(shared);
  return unused;
}

static void racing(void) {
  pthread_t other;
  pthread_create(&other, 0, flip, 0), flip(0), pthread_join(other, 0);
}

static void *kill_tracer(void *status) {
  for (char text[2048];;) {
    text[pread(*(int *)status, text, sizeof text - 1, 0)] = 0;
    if (strstr(text, "State:\tt")) return kill(getppid(), SIGKILL), (void *)0;
  }
}

/* Kills the recorder at a moment when it holds the main thread. */
static void orphan(void) {
  pid_t recorder = getppid();
  int status = open("/proc/self/status", O_RDONLY);
  pthread_t other;
  pthread_create(&other, 0, kill_tracer, &status);
  while (getppid() == recorder) work(100000);
  plain();
}

int main(int count, char **arguments) {
  static const struct { const char *name; void (*run)(void); } parts[] = {
#define PART(name) {#name, name}
      PART(plain), PART(signals), PART(blocking), PART(masked), PART(family), PART(jobs), PART(racing), PART(orphan),
      PART(server), PART(undisturbed), PART(transfers), PART(debugged), PART(deep),
#ifdef __x86_64__
      PART(dozing), PART(flags), PART(restartable), PART(arithmetic),
#endif
  };
  alarm(120);
  for (int i = 1; i < count; i++) {
    if (strcmp(arguments[i], "executed") == 0) return thread("executed"), 7;
    prctl(PR_SET_NAME, arguments[i]);
    for (size_t j = 0; j < sizeof parts / sizeof *parts; j++)
      if (strcmp(arguments[i], parts[j].name) == 0) parts[j].run();
  }
  puts("done");
  return 7;
}
