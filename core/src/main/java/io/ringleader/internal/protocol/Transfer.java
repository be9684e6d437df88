package io.ringleader.internal.protocol;

import io.ringleader.internal.Names;
import io.ringleader.internal.protocol.Effect.TransferFailed;
import io.ringleader.internal.protocol.Message.TransferAnswer;
import io.ringleader.internal.protocol.Message.TransferOffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks another member to take over a term, for the application or for failback. */
final class Transfer {
  private final Contest contest;
  private final Context context;
  private final long term;
  private final ElectionObserver observer;
  private @Nullable Peer target;
  private boolean forApplication;
  private boolean accepted;
  private long nextOfferAt;
  private long giveUpAt;
  private long betterHeir = Identity.NOBODY;
  private long betterHeirSince;

  Transfer(Contest contest, long term, ElectionObserver observer) {
    this.contest = contest;
    this.context = contest.context;
    this.term = term;
    this.observer = observer;
  }

  void request(String memberName) {
    Peer found = null;
    for (Peer peer : contest.membership.roster().named(Names.fold(memberName))) {
      if (contest.membership.isLive(peer.incarnation())
          && (found == null || peer.card().startedBefore(found.card()))) {
        found = peer;
      }
    }
    if (accepted || found == null) {
      String why =
          accepted ? "the term is being handed over already" : "no live member has that name";
      context.outbox.tell(new TransferFailed(observer, why));
    } else {
      offer(found, true);
    }
  }

  void onAnswer(Peer from, TransferAnswer answer) {
    if (target != null && from.incarnation() == target.incarnation() && answer.term() == term) {
      if (answer.accepted()) {
        accepted = true;
      } else if (!accepted) {
        fail("it is unwilling or cannot lead now");
      }
    }
  }

  boolean isAccepted() {
    return accepted;
  }

  @Nullable Peer acceptedBy() {
    return accepted ? target : null;
  }

  void fail(String why) {
    if (target != null && forApplication) {
      context.outbox.tell(new TransferFailed(observer, why));
    }
    target = null;
    accepted = false;
    betterHeir = Identity.NOBODY;
  }

  long advance() {
    if (target != null && !accepted && context.now >= giveUpAt) {
      fail("it did not answer");
    }
    if (target == null) {
      considerFailback();
    }
    if (target == null || accepted) {
      return Timing.NEVER;
    }
    if (context.now >= nextOfferAt) {
      nextOfferAt = context.afterIntervals(1);
      context.send(target, new TransferOffer(contest.name, term));
    }
    return Math.min(nextOfferAt, giveUpAt);
  }

  private void considerFailback() {
    Duration quietPeriod = context.settings.failback();
    if (quietPeriod == null) {
      return;
    }
    Peer heir = contest.succession.otherHeir();
    if (heir == null || !contest.succession.outranksSelf(heir)) {
      betterHeir = Identity.NOBODY;
    } else if (heir.incarnation() != betterHeir) {
      betterHeir = heir.incarnation();
      betterHeirSince = context.now;
    } else if (context.now - betterHeirSince >= quietPeriod.toNanos()) {
      offer(heir, false);
    }
  }

  private void offer(Peer peer, boolean byApplication) {
    target = peer;
    forApplication = byApplication;
    nextOfferAt = context.now;
    giveUpAt = context.afterIntervals(4);
  }
}
