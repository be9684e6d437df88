package io.ringleader.internal.protocol;

import io.ringleader.internal.protocol.Message.Ask;
import io.ringleader.internal.protocol.Message.Verdict;
import io.ringleader.internal.protocol.Message.VoteReply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The voters' answers about one term, counted by name so that twins make one vote. */
final class Tally {
  private final Context context;
  private final Map<String, Long> promisedUntil = new HashMap<>();
  private final Map<String, Verdict> verdicts = new TreeMap<>();
  private long majorityUntil = Timing.LONG_AGO;

  Tally(Context context) {
    this.context = context;
  }

  void count(Peer voter, VoteReply reply) {
    if (!context.settings.guarantee().voters().contains(voter.name())
        || reply.stamp() > context.now) {
      return;
    }
    boolean laterTwin =
        reply.verdict() == Verdict.CANNOT_VOTE && verdicts.get(voter.name()) == Verdict.YES;
    if (!laterTwin) {
      verdicts.put(voter.name(), reply.verdict());
    }
    if (reply.verdict() != Verdict.YES || reply.ask() == Ask.POLL) {
      return;
    }
    // From the request, not the reply: the voter began to count at some time between the two.
    long promise = Math.min(reply.nanos(), context.timing.timeoutNanos());
    long until = reply.stamp() + Timing.lessDriftMargin(promise);
    promisedUntil.put(
        voter.name(), Math.max(until, promisedUntil.getOrDefault(voter.name(), until)));
    if (promisedUntil.size() >= context.majority()) {
      List<Long> deadlines = new ArrayList<>(promisedUntil.values());
      Collections.sort(deadlines);
      majorityUntil = deadlines.get(deadlines.size() - context.majority());
    }
  }

  /** Returns until when a majority has promised to grant nothing to another. */
  long majorityUntil() {
    return majorityUntil;
  }

  /** Returns the sorted names of the voters whose latest answer was this. */
  List<String> saying(Verdict verdict) {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, Verdict> entry : verdicts.entrySet()) {
      if (entry.getValue() == verdict) {
        names.add(entry.getKey());
      }
    }
    return names;
  }

  /** Returns whether a majority of the voters is left without those who gave these answers. */
  boolean leavesMajority(Collection<String> voters, Verdict... refusals) {
    int left = 0;
    for (String voter : voters) {
      left += Arrays.asList(refusals).contains(verdicts.get(voter)) ? 0 : 1;
    }
    return left >= context.majority();
  }
}
