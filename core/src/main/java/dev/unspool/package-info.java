/**
 * Reads perf.data, unwinds and names its native stacks, adds them up, and makes new recordings.
 *
 * <p>Start with {@link dev.unspool.Recording#open} for single samples, {@link
 * dev.unspool.Profile#read} for their sums, or {@link dev.unspool.Recorder}.
 *
 * <h2>Ownership, reuse and threads</h2>
 *
 * <p>No object that this package hands out is ever reused or changed, so any may be kept, and any
 * may be shared among threads. The one exception is the {@link dev.unspool.Merger}. Nothing needs
 * closing: files are mapped into memory, and let go when no object refers to them. They must not be
 * cut short meanwhile. Stacks are unwound on daemon threads, but a callback runs on the thread that
 * passed it in; only the listener for warnings may be called on any.
 *
 * <p>An interrupt ends reading with an {@link java.io.InterruptedIOException}, and the thread stays
 * interrupted. The methods of a profile or a merger that is at hand run to their end regardless.
 *
 * <h2>Errors and names</h2>
 *
 * <p>Input that cannot be read gives an {@link java.io.IOException} whose message is fit for users.
 * A path must be of the default file system, or it gives an {@link IllegalArgumentException}. Names
 * are UTF-8, and a byte that is not stands as a lone surrogate from U+DC80 to U+DCFF. Nothing is
 * printed, and nothing is fetched unless {@link dev.unspool.Options#withDebuginfod} asks for it.
 */
package dev.unspool;
