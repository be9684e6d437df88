/**
 * Repeats the evaluation in "A Quantum Leap: A Novel Algorithm for Leader Election in Distributed
 * Environment" by Abhishek Dutta and Moumita Sarkar.
 */
@NullMarked
package io.ringleader.benchmarks.paper;

import org.jspecify.annotations.NullMarked;
