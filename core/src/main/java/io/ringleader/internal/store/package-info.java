/** The state directory. docs/formats.md describes it. */
@NullMarked
package io.ringleader.internal.store;

import org.jspecify.annotations.NullMarked;
