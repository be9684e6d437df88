/** Tests an application's listeners and tasks without sockets or sleeps: see {@link Simulation}. */
@NullMarked
package io.ringleader.testkit;

import org.jspecify.annotations.NullMarked;
