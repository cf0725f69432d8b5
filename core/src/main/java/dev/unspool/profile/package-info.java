/**
 * Frames and stacks as numbers, their names, and the aggregate that adds them up and is filtered.
 */
package dev.unspool.profile;
