/**
 * Samples by stopping threads with ptrace, in a way that their program does not notice. It stands
 * in for the kernel's events where those are denied, and serves all that needs a thread to hold
 * still: branch records in software, and the frames of an interpreter.
 */
package dev.unspool.record.stop;
