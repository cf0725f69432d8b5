/** Sets the time that threads ran against their samples, and puts the rest into the recording. */
package dev.unspool.record.account;
