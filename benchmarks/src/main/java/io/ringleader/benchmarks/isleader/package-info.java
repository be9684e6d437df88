/** The JMH benchmark of {@code isLeader()}. */
@NullMarked
package io.ringleader.benchmarks.isleader;

import org.jspecify.annotations.NullMarked;
