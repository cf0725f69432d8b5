/** ELF files and jitdumps, and the binaries of a recording that they stand behind. */
package dev.unspool.elf;
