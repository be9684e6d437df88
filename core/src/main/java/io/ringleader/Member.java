package io.ringleader;

import com.google.common.collect.ImmutableSortedMap;
import io.ringleader.internal.Limits;
import io.ringleader.internal.Names;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A member of the cluster. Immutable. */
public final class Member {
  private final String name;
  private final int priority;
  private final ImmutableSortedMap<String, String> attributes;

  private Member(String name, int priority, Map<String, String> attributes) {
    this.name = Names.clean("memberName", name);
    this.priority = priority;
    this.attributes = ImmutableSortedMap.copyOf(attributes);
    Limits.checkAttributes(this.attributes);
  }

  /** Returns a member, for instance to pass to a listener under test. */
  public static Member of(String name, int priority, Map<String, String> attributes) {
    return new Member(name, priority, attributes);
  }

  /** Returns the name, which outlasts restarts. Names that differ only in case are one name. */
  public String name() {
    return name;
  }

  /** Returns the priority. The highest willing member wins an election. */
  public int priority() {
    return priority;
  }

  /** Returns what the member tells others about itself, such as its URL. Unmodifiable. */
  public Map<String, String> attributes() {
    return attributes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Member that
        && name.equals(that.name)
        && priority == that.priority
        && attributes.equals(that.attributes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, priority, attributes);
  }

  @Override
  public String toString() {
    return name
        + (priority == 0 ? "" : " (priority " + priority + ")")
        + (attributes.isEmpty() ? "" : " " + Names.printable(attributes.toString()));
  }
}
