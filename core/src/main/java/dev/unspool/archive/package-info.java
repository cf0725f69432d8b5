/** A recording and the files that it needs, in one zip file that is read as it is. */
package dev.unspool.archive;
