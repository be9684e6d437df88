package io.ringleader.internal.protocol;

import static java.util.Objects.requireNonNull;

import io.ringleader.internal.protocol.Message.Announce;
import io.ringleader.internal.protocol.Message.Ended;
import io.ringleader.internal.protocol.Message.NoWord;

/** Weighs what others say about leaders against what this member knows, and answers them. */
final class News {
  private final Contest contest;
  private final Context context;
  private final History history;

  News(Contest contest) {
    this.contest = contest;
    this.context = contest.context;
    this.history = contest.history;
  }

  void onClaim(Peer from, Claim claim, long wordAgeNanos) {
    Role role = contest.role();
    Claim current = role.claim();
    boolean fromLeader = from.incarnation() == claim.incarnation();
    boolean hearsay = wordAgeNanos == Announce.HEARSAY;
    long wordAt = context.now - (hearsay ? 0 : wordAgeNanos);
    if (claim.is(current)) {
      if (role instanceof Follower follower && !hearsay) {
        boolean wasRumour = follower.knownLeader() == null;
        follower.onWord(wordAt, fromLeader);
        if (wasRumour) {
          spread(claim, Identity.NOBODY);
        }
      }
    } else if (claim.incarnation() == context.incarnation() || history.hasEnded(claim)) {
      context.send(from, new Ended(contest.name, claim, Identity.NOBODY));
    } else if (current != null && current.beats(claim, contest.name)) {
      tell(from);
    } else if (history.isNews(claim) || (!hearsay && mayReturnTo(from, claim, wordAt))) {
      boolean isNews = history.isNews(claim);
      long presumedDead = contest.presumedDead();
      Follower follower = contest.follow(claim, wordAt);
      if (!hearsay) {
        follower.onWord(wordAt, fromLeader);
      }
      if (isNews && follower.knownLeader() != null) {
        spread(claim, presumedDead);
      }
    }
  }

  void onEnded(Ended ended) {
    Claim claim = ended.claim();
    if (history.hasEnded(claim) || claim.incarnation() == context.incarnation()) {
      return;
    }
    Role role = contest.role();
    Claim current = role.claim();
    boolean isLatest = claim.is(history.best()) || history.isNews(claim);
    // Without voters a lower term may live on, having led another group.
    boolean endsCurrent =
        current == null ? isLatest : claim.is(current) || (isLatest && context.hasVoters());
    if (!isLatest && !endsCurrent) {
      return;
    }
    history.end(claim);
    contest.gossip.spread(ended, claim.incarnation(), Identity.NOBODY);
    if (endsCurrent && !(role instanceof Nominee)) {
      contest.seekAfter(claim, ended.successor());
    }
  }

  void onInquire(Peer from) {
    tell(from);
    if (contest.role().wordAgeNanos() == Timing.NEVER) {
      context.send(from, new NoWord(contest.name));
    }
  }

  /** Tells a member who leads, with this member's own word for it if it has any. */
  void tell(Peer peer) {
    Role role = contest.role();
    long age = role.wordAgeNanos();
    Claim claim = age != Timing.NEVER ? role.claim() : role.knownLeader();
    if (claim != null && peer.incarnation() != context.incarnation()) {
      context.send(
          peer, new Announce(contest.name, claim, age != Timing.NEVER ? age : Announce.HEARSAY));
    }
  }

  void spread(Claim claim, long presumedDead) {
    contest.gossip.spread(
        new Announce(contest.name, claim, Announce.HEARSAY), claim.incarnation(), presumedDead);
  }

  /** Decides about first-hand word of a leader that this member has given up or seen surpassed. */
  private boolean mayReturnTo(Peer from, Claim claim, long wordAt) {
    Claim best = requireNonNull(history.best());
    if (context.hasVoters() && !claim.is(best)) {
      // Tokens must not fall, so it is that leader who has to learn of the higher term.
      context.send(
          from,
          history.hasEnded(best)
              ? new Ended(contest.name, best, Identity.NOBODY)
              : new Announce(contest.name, best, Announce.HEARSAY));
      return false;
    }
    Link link = contest.membership.linkTo(claim.incarnation());
    if (link == null || link.state() == Link.State.LIVE) {
      return true;
    }
    // Word from before a crash says nothing; the sender just has not noticed yet.
    return link.state() != Link.State.LEFT
        && (!link.isCrashConfirmed()
            || wordAt > link.stateSince() + context.timing.intervalNanos() / 2);
  }
}
