package dev.unspool.record.step;

import dev.unspool.perfdata.Event;

/**
 * An event whose branches come from stepping.
 *
 * @param event describes its samples
 * @param ticks describes what the kernel writes in their place, which only tells who is running
 */
record SteppedEvent(
    Event event, Event ticks, int depth, RateLimiter limiter, Subsampling subsampling) {}
