package io.ringleader.internal.protocol;

import io.ringleader.internal.protocol.Message.Ask;
import io.ringleader.internal.protocol.Message.Verdict;
import io.ringleader.internal.protocol.Message.VoteReply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The voters' answers about one term, counted by name so that twins make one vote. */
final class Tally {
  private final Context context;

  // By the voter's place in Context.voters. Every heartbeat of every election is counted here.
  private final long[] promisedUntil;
  private final @Nullable Verdict[] verdicts;

  private long majorityUntil = Timing.LONG_AGO;

  Tally(Context context) {
    this.context = context;
    this.promisedUntil = new long[context.voters.size()];
    this.verdicts = new Verdict[context.voters.size()];
    Arrays.fill(promisedUntil, Timing.LONG_AGO);
  }

  void count(Peer voter, VoteReply reply) {
    int place = context.voters.indexOf(voter.name());
    if (place < 0 || reply.stamp() > context.now) {
      return;
    }
    boolean fromLaterTwin =
        reply.verdict() == Verdict.CANNOT_VOTE && verdicts[place] == Verdict.YES;
    if (!fromLaterTwin) {
      verdicts[place] = reply.verdict();
    }
    if (reply.verdict() != Verdict.YES || reply.ask() == Ask.POLL) {
      return;
    }
    // From the request, not the reply: the voter began to count at some time between the two.
    long promise = Math.min(reply.nanos(), context.timing.timeoutNanos());
    long until = reply.stamp() + Timing.lessDriftMargin(promise);
    promisedUntil[place] = Math.max(promisedUntil[place], until);
    for (long deadline : promisedUntil) {
      if (deadline > majorityUntil && promisesLasting(deadline) >= context.majority()) {
        majorityUntil = deadline;
      }
    }
  }

  /** Returns until when a majority has promised to grant nothing to another. */
  long majorityUntil() {
    return majorityUntil;
  }

  /** Returns the sorted names of the voters whose latest answer was this. */
  List<String> saying(Verdict verdict) {
    List<String> names = new ArrayList<>();
    for (int place = 0; place < verdicts.length; place++) {
      if (verdicts[place] == verdict) {
        names.add(context.voters.get(place));
      }
    }
    return names;
  }

  /** Returns whether these voters make a majority without those who gave these answers. */
  boolean leavesMajority(List<String> voters, Verdict... refusals) {
    int left = 0;
    for (String voter : voters) {
      left += Arrays.asList(refusals).contains(verdicts[context.voters.indexOf(voter)]) ? 0 : 1;
    }
    return left >= context.majority();
  }

  private int promisesLasting(long deadline) {
    int count = 0;
    for (long until : promisedUntil) {
      count += until >= deadline ? 1 : 0;
    }
    return count;
  }
}
