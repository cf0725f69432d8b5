/** The table that every Go program carries, stripped or not: functions, lines and frame sizes. */
package dev.unspool.golang;
