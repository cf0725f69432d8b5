/** The instructions and signal frames of x86-64 and i386. */
package dev.unspool.isa.x86;
