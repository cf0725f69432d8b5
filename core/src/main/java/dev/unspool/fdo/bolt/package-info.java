/** BOLT's profile, also from a program that it has rewritten. */
package dev.unspool.fdo.bolt;
