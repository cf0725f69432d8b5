/** The search for the files that a recording means: in folders, caches and on servers. */
package dev.unspool.finder;
