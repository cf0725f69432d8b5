/** From perf's syntax for events to the attributes that the kernel is asked for. */
package dev.unspool.record.event;
