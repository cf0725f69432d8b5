/**
 * Flame graphs: a page that needs no server, whose script is among the resources, and a picture.
 */
package dev.unspool.view.flame;
