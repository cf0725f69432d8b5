/** What a machine allows, and how to get the rest. */
package dev.unspool.view.doctor;
