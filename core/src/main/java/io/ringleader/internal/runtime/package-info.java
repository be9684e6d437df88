/** Implements the API around the state machine, on a real or a simulated host. */
@NullMarked
package io.ringleader.internal.runtime;

import org.jspecify.annotations.NullMarked;
