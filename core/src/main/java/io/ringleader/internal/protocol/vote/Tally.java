package io.ringleader.internal.protocol.vote;

import static com.google.common.base.Verify.verify;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.message.Message.Ask;
import io.ringleader.internal.protocol.message.Message.Verdict;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The voters' answers about one term, counted by name or seat, so that two processes with one name
 * or seat make one vote. It keeps invariant 5 of this package.
 */
public final class Tally {
  private final Context context;
  private final VoterSet voters;

  // Arrays by the voter's index, because every heartbeat of every election is counted here.
  private final long[] promisedUntil;
  private final @Nullable Verdict[] verdicts;

  private long majorityUntil = Timing.LONG_AGO;
  private long termLimit = VoteReply.NO_TERM_LIMIT;

  public Tally(Context context, VoterSet voters) {
    this.voters = voters;
    this.context = context;
    this.promisedUntil = new long[voters.names().size()];
    this.verdicts = new Verdict[voters.names().size()];
    Arrays.fill(promisedUntil, Timing.LONG_AGO);
  }

  public void count(Peer voter, VoteReply reply) {
    int index = voters.indexOf(voter, reply.seat());
    if (index < 0 || reply.stamp() > context.now) {
      return;
    }
    boolean fromLaterTwin =
        reply.verdict() == Verdict.CANNOT_VOTE && verdicts[index] == Verdict.YES;
    if (!fromLaterTwin) {
      verdicts[index] = reply.verdict();
    }
    if (reply.verdict() == Verdict.YES) {
      termLimit = Math.min(termLimit, reply.termLimit());
    }
    if (reply.verdict() != Verdict.YES || reply.ask() == Ask.POLL) {
      return;
    }
    countPromise(index, countedUntil(context, reply.stamp(), reply.nanos()));
  }

  /** A promise counts from the request, because the voter began to count no earlier than that. */
  public static long countedUntil(Context context, long requestedAt, long promiseNanos) {
    long promise = Math.min(promiseNanos, context.timing.timeoutNanos());
    return requestedAt + Timing.lessDriftMargin(promise);
  }

  /** Counts a promise of the voter at this position in {@link VoterSet#names}. */
  public void countPromise(int index, long until) {
    promisedUntil[index] = Math.max(promisedUntil[index], until);
    for (long deadline : promisedUntil) {
      if (deadline > majorityUntil && promisesLasting(deadline) >= voters.majority()) {
        majorityUntil = deadline;
      }
    }
    verify(
        majorityUntil == Timing.LONG_AGO || 2 * promisesLasting(majorityUntil) > verdicts.length,
        "a lease would outlast the promises of a majority");
    verify(
        majorityUntil < context.now + context.timing.timeoutNanos(),
        "a lease would last a whole failure timeout");
  }

  /** Returns until when a majority has promised to grant nothing to another. */
  public long majorityUntil() {
    return majorityUntil;
  }

  /** Returns the highest term that suits all the voters that have said yes. */
  public long termLimit() {
    return termLimit;
  }

  /** Returns the sorted names of the voters whose latest answer was this. */
  public List<String> saying(Verdict verdict) {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < verdicts.length; index++) {
      if (verdicts[index] == verdict) {
        names.add(voters.names().get(index));
      }
    }
    return names;
  }

  /** Returns whether these voters make a majority without those who gave these answers. */
  public boolean leavesMajority(List<String> names, Verdict... refusals) {
    int left = names.size();
    for (int index = 0; index < verdicts.length; index++) {
      for (Verdict refusal : refusals) {
        if (verdicts[index] == refusal && names.contains(voters.names().get(index))) {
          left--;
        }
      }
    }
    return left >= voters.majority();
  }

  private int promisesLasting(long deadline) {
    int count = 0;
    for (long until : promisedUntil) {
      count += until >= deadline ? 1 : 0;
    }
    return count;
  }
}
