/** What differs between architectures: registers, and the decoding of instructions. */
package dev.unspool.isa;
