/** Runs members as child JVMs on loopback, and kills, freezes and stops them. */
@NullMarked
package io.ringleader.examples.local;

import org.jspecify.annotations.NullMarked;
