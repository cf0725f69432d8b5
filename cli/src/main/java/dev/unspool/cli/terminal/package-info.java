/** What the process was given, and where its output goes. */
package dev.unspool.cli.terminal;
