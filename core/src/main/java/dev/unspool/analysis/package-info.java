/** Runs a recording through the pipeline, and turns its samples into the model's terms. */
package dev.unspool.analysis;
