/** What the commands that read an input share: options, filters and warnings. */
package dev.unspool.cli.reading;
