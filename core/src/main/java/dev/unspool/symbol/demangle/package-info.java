/** Turns the symbols of C++ and Rust back into names. */
package dev.unspool.symbol.demangle;
