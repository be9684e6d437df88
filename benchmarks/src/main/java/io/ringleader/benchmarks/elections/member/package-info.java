/** What runs inside the member JVMs of the benchmark of many elections. */
@NullMarked
package io.ringleader.benchmarks.elections.member;

import org.jspecify.annotations.NullMarked;
