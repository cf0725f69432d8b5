/** Stores samples and all that a reader will need beside them: files, features, build ids. */
package dev.unspool.record.store;
