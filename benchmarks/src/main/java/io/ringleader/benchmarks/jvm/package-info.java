/**
 * Launches child JVMs, signals them, and reads their output and their use of the machine. Linux
 * only.
 */
@NullMarked
package io.ringleader.benchmarks.jvm;

import org.jspecify.annotations.NullMarked;
