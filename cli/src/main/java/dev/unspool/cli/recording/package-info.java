/** The options and the summary of the commands that record. */
package dev.unspool.cli.recording;
