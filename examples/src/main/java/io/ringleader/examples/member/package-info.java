/** One member that a person steers from a terminal. */
@NullMarked
package io.ringleader.examples.member;

import org.jspecify.annotations.NullMarked;
