/** DWARF call frame information: from an address to the rules that give its caller's registers. */
package dev.unspool.dwarf.frame;
