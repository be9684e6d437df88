/** The bytes on the network. docs/formats.md describes them. */
@NullMarked
package io.ringleader.internal.wire;

import org.jspecify.annotations.NullMarked;
