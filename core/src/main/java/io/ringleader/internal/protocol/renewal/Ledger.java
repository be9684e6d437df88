package io.ringleader.internal.protocol.renewal;

import com.google.common.collect.Iterables;
import io.ringleader.internal.Limits;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.message.Message.Heartbeat;
import io.ringleader.internal.protocol.message.Message.Renewal;
import io.ringleader.internal.protocol.message.Message.RenewalReply;
import io.ringleader.internal.protocol.message.Message.ShareAnswer;
import io.ringleader.internal.protocol.message.Message.ShareOffer;
import io.ringleader.internal.protocol.message.Message.SupportRef;
import io.ringleader.internal.protocol.message.Message.TermRef;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.vote.Tally;
import io.ringleader.internal.protocol.vote.VoterSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a leader has shared with one member: its supports, the offers to make, the ends to tell. */
final class Ledger {
  /** So many offers await their answers at most, so a slow member sets the pace. */
  private static final int OFFERS_IN_FLIGHT = 256;

  /** More new terms than this at once are a wave, such as follows the crash of a busy leader. */
  private static final int FEW_OFFERS = 16;

  private static final int ENDS_PER_RENEWAL = 500;

  /** An ended term, and the first of the renewals that carry it. */
  private static final class End {
    final TermRef term;
    long firstRound = Long.MAX_VALUE;

    End(TermRef term) {
      this.term = term;
    }
  }

  private final Context context;
  private final VoterSet voters;
  private final Map<String, SharedTerm> terms;
  private final long session;
  private final Deque<SharedTerm> toOffer = new ArrayDeque<>();
  private final Set<SharedTerm> inFlight = new LinkedHashSet<>();
  private final Set<SharedTerm> refused = new LinkedHashSet<>();
  private final Deque<End> ends = new ArrayDeque<>();
  private Peer peer;
  private List<Support> supports = List.of();
  private long lastRound;
  private long repliedRound;
  private long repliedAt;
  private long offersMovedAt;
  private long renewalSentAt;
  private boolean answering = true;

  /** The map of terms is the leader's own. */
  Ledger(Context context, VoterSet voters, Map<String, SharedTerm> terms, Peer peer) {
    this.context = context;
    this.voters = voters;
    this.terms = terms;
    this.peer = peer;
    this.session = context.newSerial();
    this.repliedAt = context.now;
  }

  Peer peer() {
    return peer;
  }

  boolean isAnswering() {
    return answering;
  }

  long renewalSentAt() {
    return renewalSentAt;
  }

  boolean owesEnds() {
    return !ends.isEmpty();
  }

  /** Returns whether renewals would keep ended terms alive, because they cannot tell every end. */
  boolean cannotTellEnds() {
    return ends.size() > (answering ? Limits.ELECTIONS : ENDS_PER_RENEWAL);
  }

  boolean covers(SharedTerm term) {
    for (Support support : supports) {
      if (!term.has(support)) {
        return false;
      }
    }
    return repliedRound != 0;
  }

  void onBegun(SharedTerm term) {
    if (answering) {
      toOffer.add(term);
    }
  }

  void onEnded(TermRef term) {
    ends.add(new End(term));
  }

  /** The peer carries the member's present address. */
  void sendRenewal(Peer present) {
    peer = present;
    lastRound = context.newSerial();
    renewalSentAt = context.now;
    List<TermRef> ended = new ArrayList<>();
    for (End end : Iterables.limit(ends, ENDS_PER_RENEWAL)) {
      end.firstRound = Math.min(end.firstRound, lastRound);
      ended.add(end.term);
    }
    context.send(
        peer, new Renewal(session, lastRound, context.now, context.timing.timeoutNanos(), ended));
    if (context.now - offersMovedAt >= context.nanos(Wait.ANSWER) && !context.isListening()) {
      refused.addAll(inFlight);
      inFlight.clear();
    }
    toOffer.addAll(refused);
    refused.clear();
  }

  /** Returns whether the member has just stopped answering, so that terms must look again. */
  boolean checkAnswering() {
    boolean isOverdue =
        answering
            && !context.isListening()
            && context.now - repliedAt > context.nanos(Wait.RENEWAL_ANSWER);
    if (isOverdue) {
      answering = false;
      toOffer.clear();
    }
    return isOverdue;
  }

  void onReply(RenewalReply reply) {
    if (reply.round() <= Math.max(session, repliedRound) || reply.stamp() > context.now) {
      return;
    }
    repliedRound = reply.round();
    repliedAt = context.now;
    while (!ends.isEmpty() && ends.getFirst().firstRound <= reply.round()) {
      ends.removeFirst();
    }
    boolean hasNewSupport = renewSupports(reply);
    if (hasNewSupport || !answering) {
      answering = true;
      toOffer.clear();
      toOffer.addAll(terms.values());
    }
    reply.strayed().forEach(this::onStrayed);
  }

  void onAnswer(SharedTerm term, ShareAnswer answer) {
    for (Support support : supports) {
      if (answer.supports().contains(support.id())) {
        term.add(support);
      }
    }
    // Answers to later offers must not put off the repeat of an offer that was lost.
    if (term.equals(Iterables.getFirst(inFlight, null))) {
      offersMovedAt = context.now;
    }
    if (inFlight.remove(term)) {
      if (!covers(term)) {
        refused.add(term);
      }
    }
  }

  /** Returns when the next offer may be sent, which may be in the past, or never. */
  long nextOfferAt() {
    if (!answering
        || repliedRound == 0
        || toOffer.isEmpty()
        || inFlight.size() >= OFFERS_IN_FLIGHT) {
      return Timing.NEVER;
    }
    if (toOffer.size() <= FEW_OFFERS) {
      return context.now;
    }
    // The elections of a wave that still have no leader need the CPU more than these terms do.
    Timing pace = context.timing.fastestWith(List.of(peer));
    return toOffer.getFirst().begunAt() + context.nanos(Wait.OFFER_IN_WAVE, pace);
  }

  void sendOffers() {
    while (context.now >= nextOfferAt()) {
      SharedTerm term = toOffer.removeFirst();
      if (!term.hasEnded() && !covers(term) && inFlight.add(term)) {
        if (inFlight.size() == 1) {
          offersMovedAt = context.now;
        }
        long timeout = context.timing.timeoutNanos();
        context.send(peer, new Heartbeat(term.election(), term.term(), context.now, timeout));
        context.send(peer, new ShareOffer(term.election(), term.term(), lastRound));
      }
    }
  }

  void close() {
    supports.forEach(Support::end);
  }

  private boolean renewSupports(RenewalReply reply) {
    List<Support> renewed = new ArrayList<>(reply.supports().size());
    boolean hasNew = false;
    for (SupportRef listed : reply.supports()) {
      boolean isVote = listed.promiseNanos() != SupportRef.NO_VOTE;
      int voter = isVote ? voters.indexOf(peer, listed.seat()) : Support.NO_VOTER;
      if (isVote && voter < 0) {
        // While the voters change, a member may vote that this one does not count.
        continue;
      }
      Support support = knownSupport(listed);
      if (support == null) {
        support = new Support(listed.id(), voter);
        hasNew = true;
      }
      if (isVote) {
        support.extend(Tally.countedUntil(context, reply.stamp(), listed.promiseNanos()));
      }
      renewed.add(support);
    }
    for (Support old : supports) {
      if (!renewed.contains(old)) {
        old.end();
      }
    }
    supports = renewed;
    return hasNew;
  }

  private @Nullable Support knownSupport(SupportRef listed) {
    for (Support support : supports) {
      if (support.id() == listed.id()) {
        return support;
      }
    }
    return null;
  }

  private void onStrayed(TermRef strayed) {
    SharedTerm term = terms.get(strayed.election());
    if (term != null && term.term() == strayed.term()) {
      supports.stream().filter(support -> !support.isVote()).forEach(term::remove);
      refused.add(term);
    } else if (ends.isEmpty()) {
      // The member has missed the end, or has reported the term after confirming its end.
      onEnded(strayed);
    }
  }
}
