/** Times failover among real JVMs, for Ringleader and its peers. */
@NullMarked
package io.ringleader.benchmarks.failover;

import org.jspecify.annotations.NullMarked;
