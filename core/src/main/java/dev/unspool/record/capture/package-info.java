/** Opens events on their targets, and empties the kernel's rings into a stream of records. */
package dev.unspool.record.capture;
