/**
 * perf's grammar of options: glued values, abbreviations, {@code --no-} forms and optional values.
 * A general library would neither follow it exactly nor start as quickly.
 */
package dev.unspool.cli.options;
