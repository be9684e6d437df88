/** What a transport implements and extends. Applications do not need this package. */
@NullMarked
package io.ringleader.spi;

import org.jspecify.annotations.NullMarked;
