/** Rewrites a stored recording into a smaller one that is fit to be shared. */
package dev.unspool.trim;
