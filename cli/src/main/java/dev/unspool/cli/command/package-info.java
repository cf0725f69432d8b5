/** A class for each command. */
package dev.unspool.cli.command;
