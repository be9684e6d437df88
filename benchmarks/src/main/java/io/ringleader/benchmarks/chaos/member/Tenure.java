package io.ringleader.benchmarks.chaos.member;

/**
 * An unbroken run of {@code isValid()} answers that were true. Each stamp errs towards a shorter
 * tenure, so a pause between a stamp and its question can hide an overlap but never fake one.
 *
 * @param absentNanos taken before the last question that did not yet find this tenure
 * @param firstNanos taken after the first true answer
 * @param lastNanos taken before the last question that was answered true
 */
public record Tenure(String member, long term, long absentNanos, long firstNanos, long lastNanos) {}
