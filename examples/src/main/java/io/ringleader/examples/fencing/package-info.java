/** A database that rejects a deposed leader's late write. */
@NullMarked
package io.ringleader.examples.fencing;

import org.jspecify.annotations.NullMarked;
