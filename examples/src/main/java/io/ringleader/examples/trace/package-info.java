/** Draws an election from a run of the real state machine. */
@NullMarked
package io.ringleader.examples.trace;

import org.jspecify.annotations.NullMarked;
