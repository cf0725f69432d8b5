/** Registers, stack bytes and tables in; frames and the reason why they end out. */
package dev.unspool.unwind;
