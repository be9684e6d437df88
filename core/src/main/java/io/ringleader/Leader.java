package io.ringleader;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A member and the term in which it leads. Immutable. */
public final class Leader {
  private final Member member;
  private final long term;

  private Leader(Member member, long term) {
    this.member = requireNonNull(member, "member");
    this.term = term;
  }

  /** Returns a leader, for instance to pass to a listener under test. */
  public static Leader of(Member member, long term) {
    return new Leader(member, term);
  }

  /** Returns the member that leads. */
  public Member member() {
    return member;
  }

  /** Returns its term. */
  public long term() {
    return term;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Leader that && term == that.term && member.equals(that.member);
  }

  @Override
  public int hashCode() {
    return Objects.hash(member, term);
  }

  @Override
  public String toString() {
    return member.name() + " (term " + term + ")";
  }
}
