package io.ringleader.internal.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a leader and finds out when it is gone. */
final class Follower implements Role {
  /** Members outside the watchers ask less often in a larger ring, to bound the watchers' load. */
  private static final int MEMBERS_PER_EXTRA_TIMEOUT = 16;

  private final Contest contest;
  private final Context context;
  private final Claim claim;
  private final double phase;

  /** When this member itself last heard the leader. */
  private long heardAt = Timing.LONG_AGO;

  /** When it or another member did, or when it first learned of the leader. */
  private long wordAt;

  /** False while the claim is only a rumour about a member that is not live here. */
  private boolean credible;

  /** Others hear the leader, though it is not live here. */
  private boolean excused;

  /** The newest word came through another member. */
  private boolean vouched;

  private long doubtAt = Timing.NEVER;
  private @Nullable Inquiry inquiry;

  Follower(Contest contest, Claim claim, long wordAt) {
    this.contest = contest;
    this.context = contest.context;
    this.claim = claim;
    this.wordAt = wordAt;
    this.phase = context.random.nextDouble();
    this.credible = contest.membership.isLive(claim.incarnation());
  }

  @Override
  public Claim claim() {
    return claim;
  }

  @Override
  public @Nullable Claim knownLeader() {
    return credible ? claim : null;
  }

  @Override
  public long wordAgeNanos() {
    Link link = contest.membership.linkTo(claim.incarnation());
    long age = context.now - heardAt;
    boolean inDoubt = link == null || link.isHinted() || link.isCrashConfirmed();
    return inDoubt || age >= Timing.lessDriftMargin(context.timing.timeoutNanos())
        ? Timing.NEVER
        : age;
  }

  void onWord(long at, boolean fromLeader) {
    if (fromLeader) {
      heardAt = at;
    }
    vouched = !fromLeader && (vouched || at > heardAt + context.timing.intervals(2));
    wordAt = Math.max(wordAt, at);
    credible = true;
    excused = !contest.membership.isLive(claim.incarnation());
    doubtAt = Timing.NEVER;
    inquiry = null;
    contest.ringElection.forget();
  }

  void onNoWord(Peer from) {
    if (inquiry != null) {
      inquiry.onNoWord(from);
    }
  }

  /** Another member has found the leader gone, and this one is the heir. */
  void onNominated(long failedTerm) {
    if (vouched || !credible || failedTerm != claim.term()) {
      doubtAt = context.now;
    } else {
      contest.seek(claim, wordAt >= context.listenUntil);
    }
  }

  /** It has passed an ELECTION on, and should soon hear of a new leader. */
  void onTookPart() {
    doubtAt = Math.min(doubtAt, context.afterIntervals(2));
  }

  @Override
  public long advance() {
    Link link = contest.membership.linkTo(claim.incarnation());
    boolean live = contest.membership.isLive(claim.incarnation());
    excused &= !live;
    boolean gone = !live && !excused;
    if (link != null && link.state() == Link.State.LEFT) {
      contest.seek(claim, wordAt >= context.listenUntil);
      return Timing.NEVER;
    }
    if (gone && credible && link != null && link.state() == Link.State.REFUSED) {
      // A refusal by a leader that it never reached may be a firewall's.
      contest.seek(claim, true);
      if (heardAt < context.listenUntil || heardAt == Timing.LONG_AGO) {
        contest.askBeforeStanding();
      }
      return Timing.NEVER;
    }
    if (inquiry == null) {
      long askAt = gone ? context.now : Math.min(doubtAt, silenceDeadline());
      askAt = Math.max(askAt, context.listenUntil);
      if (context.now < askAt) {
        return askAt;
      }
      inquiry = new Inquiry(contest, claim.incarnation());
    }
    if (!inquiry.foundNothing()) {
      return inquiry.deadline();
    }
    contest.seek(claim, true);
    return Timing.NEVER;
  }

  private long silenceDeadline() {
    long timeout = context.timing.timeoutNanos();
    if (context.now < wordAt + timeout || excused || isWatcher()) {
      return wordAt + timeout;
    }
    int members = contest.membership.roster().peers().size();
    long spread = timeout * (members / MEMBERS_PER_EXTRA_TIMEOUT);
    // They all learned of the leader together, and should not all ask together.
    return wordAt + 2 * timeout + spread / 2 + (long) (spread * phase);
  }

  private boolean isWatcher() {
    List<Peer> watchers = contest.succession.watchers(claim.incarnation(), contest.isWilling());
    return Peers.contain(watchers, context.incarnation());
  }
}
