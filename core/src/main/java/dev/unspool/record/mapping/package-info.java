/** Which bytes a mapping holds, as far as the live process and its files can tell. */
package dev.unspool.record.mapping;
