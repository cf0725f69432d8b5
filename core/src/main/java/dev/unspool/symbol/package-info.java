/** From a binary and an address to a function, its inline chain and its source line. */
package dev.unspool.symbol;
