/** Rust's two manglings: the legacy one, which looks like C++, and v0. */
package dev.unspool.symbol.demangle.rust;
