/**
 * LLVM's sample profiles, by line or by pseudo-probe, as text or in the extensible binary format.
 */
package dev.unspool.fdo.llvm;
