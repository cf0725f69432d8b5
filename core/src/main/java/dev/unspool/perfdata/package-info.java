/** The perf.data format: its header, and its records in time order. */
package dev.unspool.perfdata;
