/** Help, manual pages and shell completions, all made from the commands' definitions. */
package dev.unspool.cli.manual;
