/** ELF files, and how to find the one that a recording means. */
package dev.unspool.elf;
