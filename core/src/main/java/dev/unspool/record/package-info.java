/** The recorder: the pipeline with the kernel's rings for its source and a file for its sink. */
package dev.unspool.record;
