package io.ringleader.internal.protocol;

import io.ringleader.Leader;
import io.ringleader.RevocationReason;
import org.jspecify.annotations.Nullable;

/**
 * Receives one election's {@link Effect effects} from the runtime, never from the state machine.
 */
public interface ElectionObserver {
  void elected(Leader leader, Lease lease);

  void revoked(RevocationReason reason);

  void released();

  void leaderChanged(@Nullable Leader leader);

  void transferFailed(String why);
}
