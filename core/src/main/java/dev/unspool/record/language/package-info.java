/**
 * Notices the runtimes of the recorded processes, and connects them to the pipeline and the stops.
 */
package dev.unspool.record.language;
