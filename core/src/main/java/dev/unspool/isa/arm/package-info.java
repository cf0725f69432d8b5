/** The instructions and signal frames of 32-bit Arm, in ARM and in Thumb state. */
package dev.unspool.isa.arm;
