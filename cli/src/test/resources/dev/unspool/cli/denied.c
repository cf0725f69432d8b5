/* Runs a command for which perf_event_open fails, as it does in a container. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct sock_filter rules[] = {
    {.code = BPF_LD | BPF_W | BPF_ABS, .k = offsetof(struct seccomp_data, nr)},
    {.code = BPF_JMP | BPF_JEQ | BPF_K, .k = SYS_perf_event_open, .jt = 1},
    {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ALLOW},
    {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ERRNO | EPERM},
};

int main(int count, char **words) {
  struct sock_fprog filter = {.len = sizeof rules / sizeof *rules, .filter = rules};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (count > 1 && syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) == 0) execvp(words[1], words + 1);
  perror("denied");
  return 127;
}
