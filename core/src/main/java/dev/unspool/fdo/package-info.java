/** Profiles for compilers: counts by instruction, then by source line or by edge. */
package dev.unspool.fdo;
