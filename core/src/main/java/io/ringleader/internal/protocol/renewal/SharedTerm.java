package io.ringleader.internal.protocol.renewal;

import io.ringleader.internal.protocol.message.Message.ShareAnswer;
import io.ringleader.internal.protocol.message.Message.TermRef;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.vote.LeaseBacking;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One term of this member, and the supports that cover it. */
public final class SharedTerm {
  private final SharedTerms all;
  private final String election;
  private final long term;
  private final long begunAt;
  private final List<Support> supports = new ArrayList<>(0);
  private @Nullable Cover cover;
  private boolean supportsChanged;
  private boolean ended;

  SharedTerm(SharedTerms all, String election, long term, long begunAt) {
    this.all = all;
    this.election = election;
    this.term = term;
    this.begunAt = begunAt;
  }

  /**
   * Returns the cover that holds this term now, if a majority's supports or no voters allow one.
   */
  public @Nullable Cover findCover() {
    if (supportsChanged || cover == null || !cover.isHeld()) {
      supportsChanged = false;
      setCover(all.coverFor(supports));
    }
    return cover;
  }

  /** Adds the shared promises to those that the voters have given to this term alone. */
  public void countVotes(LeaseBacking backing) {
    for (Support support : supports) {
      if (support.isVote()) {
        backing.onSharedPromise(support.voter(), support.until());
      }
    }
  }

  /**
   * Returns whether a member needs no heartbeat of this term.
   *
   * @param canWait whether the lease can wait for the term's turn to be offered to that member
   */
  public boolean isRenewedAt(Peer peer, boolean canWait) {
    Ledger ledger = all.ledgerOf(peer);
    return ledger != null && ((canWait && ledger.isAnswering()) || ledger.covers(this));
  }

  /** Returns whether {@link #isRenewedAt} holds for every member, if the lease can wait. */
  public boolean isRenewedEverywhere() {
    return all.reachesEveryone();
  }

  public void onAnswer(Peer from, ShareAnswer answer) {
    if (answer.term() == term) {
      all.onAnswer(from, this, answer);
    }
  }

  /** The term has been released, and is invalid. */
  public void end(long successor) {
    ended = true;
    setCover(null);
    all.onEnded(new TermRef(election, term, successor));
  }

  String election() {
    return election;
  }

  long term() {
    return term;
  }

  public long begunAt() {
    return begunAt;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean has(Support support) {
    return supports.contains(support);
  }

  void add(Support support) {
    if (!has(support)) {
      supports.removeIf(Support::isOver);
      supports.add(support);
      supportsChanged |= support.isVote();
    }
  }

  void remove(Support support) {
    supports.remove(support);
  }

  private void setCover(@Nullable Cover next) {
    if (cover != null) {
      cover.countTerm(-1);
    }
    cover = next;
    if (next != null) {
      next.countTerm(1);
    }
  }
}
