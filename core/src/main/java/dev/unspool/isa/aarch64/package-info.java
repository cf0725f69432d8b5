/** The instructions and signal frame of aarch64. */
package dev.unspool.isa.aarch64;
