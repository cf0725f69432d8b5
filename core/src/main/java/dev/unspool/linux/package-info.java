/** The running kernel: every system call, and the files of /proc and /sys. */
package dev.unspool.linux;
