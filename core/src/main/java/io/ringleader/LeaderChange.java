package io.ringleader;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change of leader, as one listener sees it. Immutable. */
public final class LeaderChange {
  private final String election;
  private final @Nullable Leader previous;
  private final @Nullable Leader current;

  private LeaderChange(String election, @Nullable Leader previous, @Nullable Leader current) {
    this.election = requireNonNull(election, "election");
    this.previous = previous;
    this.current = current;
  }

  /** Returns a change, for instance to pass to a listener under test. Null means no leader. */
  public static LeaderChange of(
      String election, @Nullable Leader previous, @Nullable Leader current) {
    return new LeaderChange(election, previous, current);
  }

  /** Returns the election's name. */
  public String election() {
    return election;
  }

  /** Returns the leader that this listener was last told of. */
  public Optional<Leader> previous() {
    return Optional.ofNullable(previous);
  }

  /** Returns the new leader, or nothing if the leader was lost. */
  public Optional<Leader> current() {
    return Optional.ofNullable(current);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LeaderChange that
        && election.equals(that.election)
        && Objects.equals(previous, that.previous)
        && Objects.equals(current, that.current);
  }

  @Override
  public int hashCode() {
    return Objects.hash(election, previous, current);
  }

  @Override
  public String toString() {
    return election
        + ": "
        + Objects.toString(previous, "nobody")
        + " -> "
        + Objects.toString(current, "nobody");
  }
}
