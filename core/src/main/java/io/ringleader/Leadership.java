package io.ringleader;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * One term of this member as leader. Safe for use from any thread.
 *
 * <p>Only Ringleader implements this interface, and it may gain methods.
 */
public interface Leadership {
  /** Returns the term. With voters it is a fencing token: unique to this leadership, and rising. */
  long term();

  /** Checks the deadline on the caller's thread. Once false, it is false for good. */
  boolean isValid();

  /** Returns how long this leadership lasts unless it is renewed; zero once it has ended. */
  Duration remaining();

  /**
   * Ends this term at once and hands over to another willing member, if there is one. This member
   * stays willing. Does nothing if the term is over.
   */
  CompletableFuture<Void> resign();

  /**
   * Asks the named member to take over, and hands over if it agrees. The future fails with {@link
   * IllegalStateException} if the term is over, or the member is unknown, unwilling or silent; a
   * refusal leaves this member leading.
   */
  CompletableFuture<Void> transferTo(String memberName);
}
