// Runs code that has come into memory in unusual ways. The first argument chooses the way, and the
// environment's MILLIS says for how long each piece runs. Built with -DLIBRARY it is that code.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/time.h>
#include <unistd.h>

typedef void Spin(volatile int *);

#ifdef REBUILT
void never_called(volatile int *done) { while (*done < 1) {} }
#endif

#ifdef LIBRARY
void spin_in_library(volatile int *done) { while (!*done) {} }
#else
void spin(volatile int *done) { while (!*done) {} }

static volatile int done;
static void stop(int signal) { done = 1; }

// The thread's name tells a test which samples are of this piece.
static void run(Spin *code, const char *thread) {
  long micros = 1000 * atol(getenv("MILLIS") ? getenv("MILLIS") : "300");
  done = 0;
  signal(SIGVTALRM, stop);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 0}, {micros / 1000000, micros % 1000000}}, 0);
  prctl(PR_SET_NAME, thread);
  close(creat("running", 0644));
  code(&done);
  prctl(PR_SET_NAME, "other");
}

// push %rbp; mov %rsp,%rbp; 1: cmpl $0,(%rdi); je 1b; pop %rbp; ret
static const unsigned char loop[] = {0x55, 0x48, 0x89, 0xe5, 0x83, 0x3f, 0, 0x74, 0xfb, 0x5d, 0xc3};

static Spin *generate(void *at, int file) {
  int flags = (at ? MAP_FIXED : 0) | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
  return memcpy(mmap(at, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, flags, file, 0), loop, sizeof loop);
}

static void name(void *code, const char *function) {
  char path[64];
  sprintf(path, "/tmp/perf-%d.map", getpid());
  FILE *map = fopen(path, "a");
  fprintf(map, "%lx %zx %s\n", (long) code, sizeof loop, function);
  fclose(map);
}

// Puts a copy in the place of the executable segment that holds an address.
static int move(struct dl_phdr_info *object, size_t unused, void *address) {
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
    size_t start = object->dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_LOAD && (size_t) address - start < part->p_memsz) {
      char *text = (char *) (start & -4096);
      size_t size = (start + part->p_memsz - (size_t) text + 4095) & -4096;
      char *copy = mmap(0, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      mremap(memcpy(copy, text, size), size, size, MREMAP_MAYMOVE | MREMAP_FIXED, text);
      mprotect(text, size, PROT_READ | PROT_EXEC);
    }
  }
  return 0;
}

static Spin *load(const char *path) { return dlsym(dlopen(path, RTLD_NOW), "spin_in_library"); }

static int memfd_of(const char *path) {
  int file = memfd_create("code", 0);
  sendfile(file, open(path, O_RDONLY), 0, 1 << 30);
  return file;
}

int main(int count, char **words) {
  const char *way = count > 1 ? words[1] : "plain";
  Spin *code = spin;
  if (!strcmp(way, "moved")) {
    dl_iterate_phdr(move, code);
  } else if (!strcmp(way, "moved-library")) {
    dl_iterate_phdr(move, code = load("./library.so"));
  } else if (!strcmp(way, "second-view")) { // as V8 maps its builtins
    extern char __executable_start;
    long offset = (char *) spin - &__executable_start;
    char *view = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, open(words[0], O_RDONLY), offset & -4096);
    code = (Spin *) (view + offset % 4096);
  } else if (!strcmp(way, "unloaded")) {
    void *library = dlopen("./library.so", RTLD_NOW);
    size_t function = (size_t) dlsym(library, "spin_in_library");
    dlclose(library);
    code = memcpy((void *) function, generate((void *) (function & -4096), -1), sizeof loop);
  } else if (!strcmp(way, "memfd-program")) {
    fexecve(memfd_of(words[0]), (char *[]){"loader", 0}, environ);
  } else if (!strcmp(way, "memfd-library") || !strcmp(way, "closed-memfd")) {
    char path[64];
    int file = memfd_of("library.so");
    sprintf(path, "/proc/self/fd/%d", file);
    code = load(path);
    if (!strcmp(way, "closed-memfd")) close(file);
  } else if (!strcmp(way, "memfd-generated")) {
    int file = memfd_create("doublemapper", 0);
    if (ftruncate(file, 4096)) return 1;
    name(code = generate(0, file), "generated");
  } else if (!strcmp(way, "zip")) { // its further arguments: the function's offset in the zip file
    long offset = atol(words[2]);
    int file = open("app.apk", O_RDONLY);
    code = (Spin *) ((char *) mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, offset & -4096) + offset % 4096);
  } else if (!strcmp(way, "jit")) { // functions for one address; - has no line, and + is an exec
    for (int i = 2; i < count; i++) {
      if (!strcmp(words[i], "+")) {
        words[i] = "jit";
        execv("/proc/self/exe", words + i - 1);
      }
      code = generate((void *) 0x10000000, -1);
      if (strcmp(words[i], "-")) name(code, words[i]);
      run(code, words[i]);
    }
    return 0;
  }
  run(code, "hot");
}
#endif
