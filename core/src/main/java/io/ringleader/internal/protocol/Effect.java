package io.ringleader.internal.protocol;

import io.ringleader.Leader;
import io.ringleader.RevocationReason;
import org.jspecify.annotations.Nullable;

/** Something that the state machine wants done. */
public sealed interface Effect {
  /** Record durably that no term above this has been granted, then report back. */
  record Persist(long termCeiling) implements Effect {}

  /** Send a frame. */
  record Send(Object address, Frame frame) implements Effect {}

  /** This member has won. The runtime reports when its work for the term has finished. */
  record Elected(ElectionObserver observer, Leader leader, Lease lease) implements Effect {}

  /** Its lease has ended. */
  record Revoked(ElectionObserver observer, RevocationReason reason) implements Effect {}

  /** It has let go of the term. */
  record Released(ElectionObserver observer) implements Effect {}

  /** Another member leads, or nobody. */
  record LeaderChanged(ElectionObserver observer, @Nullable Leader leader) implements Effect {}

  /** The transfer that the application asked for will not happen. */
  record TransferFailed(ElectionObserver observer, String why) implements Effect {}

  /** Write to the log. */
  record Log(boolean warning, String text) implements Effect {}
}
