/** Five JVMs whose leaders fail in turn. */
@NullMarked
package io.ringleader.examples.demo;

import org.jspecify.annotations.NullMarked;
