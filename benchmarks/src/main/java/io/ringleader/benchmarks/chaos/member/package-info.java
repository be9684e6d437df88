/** What runs inside the member JVMs of a chaos run. */
@NullMarked
package io.ringleader.benchmarks.chaos.member;

import org.jspecify.annotations.NullMarked;
