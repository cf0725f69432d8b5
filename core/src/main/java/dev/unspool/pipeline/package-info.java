/**
 * Records in, samples with their stacks out: the one way of the data, for files and rings alike.
 */
package dev.unspool.pipeline;
