/** Options in, exit status out: one small class for each command. */
package dev.unspool.cli;
