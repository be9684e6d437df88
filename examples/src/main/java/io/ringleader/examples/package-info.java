/** The examples jar's entry point, and the smallest program that elects a leader. */
@NullMarked
package io.ringleader.examples;

import org.jspecify.annotations.NullMarked;
