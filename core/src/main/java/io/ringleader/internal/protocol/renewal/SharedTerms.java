package io.ringleader.internal.protocol.renewal;

import static com.google.common.base.Verify.verify;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Effect.CoverClosed;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.message.Capabilities;
import io.ringleader.internal.protocol.message.Message.RenewalReply;
import io.ringleader.internal.protocol.message.Message.ShareAnswer;
import io.ringleader.internal.protocol.message.Message.TermRef;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.vote.VoterSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A leader's side of shared renewals: its terms, their covers, and a ledger for each member. */
public final class SharedTerms {
  /** A renewal for one term would save nothing over its heartbeat. */
  private static final int FEWEST_TERMS = 2;

  private final Context context;
  private final Membership membership;
  private final VoterSet voters;
  private final Map<String, SharedTerm> terms = new LinkedHashMap<>();
  private final Map<Long, Ledger> ledgers = new LinkedHashMap<>();
  private final Map<Set<Support>, Cover> covers = new LinkedHashMap<>();
  private boolean sharing;
  private boolean reachesEveryone;
  private long nextRenewalAt = Timing.NEVER;

  public SharedTerms(Context context, Membership membership, VoterSet voters) {
    this.context = context;
    this.membership = membership;
    this.voters = voters;
  }

  public SharedTerm begin(String election, long term) {
    SharedTerm begun = new SharedTerm(this, election, term, context.now);
    verify(terms.put(election, begun) == null, "a term of '%s' began beside another", election);
    for (Ledger ledger : ledgers.values()) {
      ledger.onBegun(begun);
    }
    if (!sharing && terms.size() >= FEWEST_TERMS) {
      sharing = true;
      nextRenewalAt = Math.min(nextRenewalAt, context.timing.nextBeatAfter(context.now));
    }
    return begun;
  }

  public void onReply(Peer from, RenewalReply reply) {
    Ledger ledger = ledgers.get(from.incarnation());
    if (ledger != null) {
      ledger.onReply(reply);
      covers.values().forEach(Cover::extend);
    }
  }

  /** Sends the renewals that are due, and returns whether every term must look again. */
  public boolean advance(boolean membersChanged) {
    boolean mustLookAgain = closeLapsedCovers();
    if (context.now >= nextRenewalAt) {
      mustLookAgain |= renew();
      checkReach();
    } else if (membersChanged) {
      checkReach();
    }
    return mustLookAgain;
  }

  public void sendOffers() {
    for (Ledger ledger : ledgers.values()) {
      ledger.sendOffers();
    }
  }

  /** Returns when to advance again, which is now if offers are waiting. */
  public long deadline() {
    long deadline = nextRenewalAt;
    for (Cover cover : covers.values()) {
      deadline = Math.min(deadline, cover.deadline());
    }
    for (Ledger ledger : ledgers.values()) {
      deadline = Math.min(deadline, Math.max(context.now, ledger.nextOfferAt()));
    }
    return deadline;
  }

  boolean reachesEveryone() {
    return reachesEveryone;
  }

  /** Opens a ledger for a member that can share renewals and has none yet. */
  @Nullable Ledger ledgerOf(Peer peer) {
    Ledger ledger = ledgers.get(peer.incarnation());
    if (ledger == null
        && sharing
        && peer.info().capabilities().include(Capabilities.SHARES_RENEWALS)) {
      ledger = new Ledger(context, voters, terms, peer);
      ledgers.put(peer.incarnation(), ledger);
      ledger.sendRenewal(peer);
      nextRenewalAt =
          Math.min(
              nextRenewalAt, context.timing.fastestWith(List.of(peer)).nextBeatAfter(context.now));
    }
    return ledger;
  }

  /** Returns the cover for a term with these supports, if they hold one now. */
  @Nullable Cover coverFor(List<Support> supports) {
    if (!sharing) {
      return null;
    }
    Set<Support> votes = new LinkedHashSet<>(supports);
    votes.removeIf(support -> !support.isVote());
    if (voters.exists() && votes.size() < voters.majority()) {
      return null;
    }
    Cover cover = covers.get(votes);
    if (cover == null) {
      cover = new Cover(context, voters, votes);
      if (cover.isHeld()) {
        covers.put(votes, cover);
        cover.publish();
      }
    }
    return cover.isHeld() ? cover : null;
  }

  void onAnswer(Peer from, SharedTerm term, ShareAnswer answer) {
    Ledger ledger = ledgers.get(from.incarnation());
    if (ledger != null) {
      ledger.onAnswer(term, answer);
    }
  }

  void onEnded(TermRef term) {
    terms.remove(term.election());
    for (Ledger ledger : ledgers.values()) {
      ledger.onEnded(term);
    }
    sharing &= !terms.isEmpty();
    reachesEveryone &= sharing;
  }

  /** Returns whether a cover with terms under it has lapsed. */
  private boolean closeLapsedCovers() {
    boolean hadTerms = false;
    for (Iterator<Cover> all = covers.values().iterator(); all.hasNext(); ) {
      Cover cover = all.next();
      if (!cover.isHeld() || !cover.isUsed()) {
        hadTerms |= cover.isUsed();
        context.outbox.changeLease(new CoverClosed(cover.id()));
        all.remove();
      }
    }
    return hadTerms;
  }

  /** Returns whether a member has stopped answering, or has lost its ledger. */
  private boolean renew() {
    boolean lostOne = false;
    List<Peer> recipients = new ArrayList<>(ledgers.size());
    for (Iterator<Ledger> all = ledgers.values().iterator(); all.hasNext(); ) {
      Ledger ledger = all.next();
      long incarnation = ledger.peer().incarnation();
      Peer peer = membership.isLive(incarnation) ? membership.peer(incarnation) : null;
      boolean isLongGone =
          peer == null && context.now - ledger.renewalSentAt() > context.nanos(Wait.LEDGER_KEPT);
      boolean isDone = terms.isEmpty() && !ledger.owesEnds();
      // A new session replaces the supports of the old one, which settles the ends that it owed.
      if (isLongGone || isDone || ledger.cannotTellEnds()) {
        lostOne |= peer != null && !isDone;
        ledger.close();
        all.remove();
      } else if (peer != null) {
        lostOne |= ledger.checkAnswering();
        ledger.sendRenewal(peer);
        recipients.add(peer);
      }
    }
    covers.values().forEach(Cover::onRenewalsSent);
    nextRenewalAt =
        sharing || !ledgers.isEmpty()
            ? context.timing.fastestWith(recipients).nextBeatAfter(context.now)
            : Timing.NEVER;
    return lostOne;
  }

  /**
   * With more terms than members, renewing with every member costs less than the members outside
   * each term's audience asking about it.
   */
  private void checkReach() {
    List<Peer> peers = membership.roster().peers();
    reachesEveryone = sharing && terms.size() >= peers.size();
    if (reachesEveryone) {
      for (Peer peer : peers) {
        if (membership.isLive(peer.incarnation()) && !membership.isConflicting(peer)) {
          Ledger ledger = ledgerOf(peer);
          reachesEveryone &= ledger != null && ledger.isAnswering();
        }
      }
    }
  }
}
