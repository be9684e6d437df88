package io.ringleader.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Leader;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that notes its calls, and fails the test if they break the contract. */
class Recorder implements LeaderListener {
  /** Such as "a", "nobody", "elected" and "revoked CLOSED", in order. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  final List<Leadership> terms = new CopyOnWriteArrayList<>();
  final List<RevocationReason> revocations = new CopyOnWriteArrayList<>();
  private volatile Optional<Leader> known = Optional.empty();

  @Override
  public void onLeaderChanged(LeaderChange change) {
    assertThat(change.previous()).isEqualTo(known).isNotEqualTo(change.current());
    known = change.current();
    calls.add(known.map(leader -> leader.member().name()).orElse("nobody"));
  }

  @Override
  public void onElected(Leadership leadership) {
    assertThat(revocations).as("revocations before the next term").hasSameSizeAs(terms);
    terms.add(leadership);
    calls.add("elected");
  }

  @Override
  public void onRevoked(Leadership leadership, RevocationReason reason) {
    assertThat(terms).hasSize(revocations.size() + 1).endsWith(leadership);
    assertThat(leadership.isValid()).as("valid inside onRevoked").isFalse();
    revocations.add(reason);
    calls.add("revoked " + reason);
  }
}
