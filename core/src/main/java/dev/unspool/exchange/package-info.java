/** Writes and reads the profile formats of other tools. */
package dev.unspool.exchange;
