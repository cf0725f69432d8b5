/** The binary that a profile is for: its functions and instructions, and where inputs have them. */
package dev.unspool.fdo.program;
