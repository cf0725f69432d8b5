/** DWARF's units, inline trees and line tables, each parsed when an address first falls in it. */
package dev.unspool.dwarf.info;
