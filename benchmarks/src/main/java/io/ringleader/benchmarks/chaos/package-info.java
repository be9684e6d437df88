/** Breaks the network and the processes of a real cluster, and checks what its members answered. */
@NullMarked
package io.ringleader.benchmarks.chaos;

import org.jspecify.annotations.NullMarked;
