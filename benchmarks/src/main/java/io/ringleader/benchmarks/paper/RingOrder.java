package io.ringleader.benchmarks.paper;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The order of the survivors round the ring, on which the cost of several baselines depends. */
final class RingOrder {
  private final int[] next;
  private final int[] previous;

  private RingOrder(List<Integer> ids) {
    next = new int[ids.size()];
    previous = new int[ids.size()];
    for (int i = 0; i < ids.size(); i++) {
      int successor = ids.get((i + 1) % ids.size());
      next[ids.get(i)] = successor;
      previous[successor] = ids.get(i);
    }
  }

  /** The paper's ring: each process sends to the next higher one. */
  static RingOrder ascending(int size) {
    return sorted(size, Comparator.naturalOrder());
  }

  static RingOrder descending(int size) {
    return sorted(size, Comparator.reverseOrder());
  }

  /** Keeps high IDs as far apart as they can be, so that each is beaten as late as possible. */
  static RingOrder bitReversed(int size) {
    return sorted(size, Comparator.comparing(Integer::reverse, Integer::compareUnsigned));
  }

  static RingOrder shuffled(int size, long seed) {
    List<Integer> ids = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(ids, new Random(seed));
    return new RingOrder(ids);
  }

  private static RingOrder sorted(int size, Comparator<Integer> order) {
    return new RingOrder(IntStream.range(0, size).boxed().sorted(order).toList());
  }

  int size() {
    return next.length;
  }

  List<Integer> everyone() {
    return IntStream.range(0, size()).boxed().toList();
  }

  int next(int id) {
    return next[id];
  }

  int previous(int id) {
    return previous[id];
  }
}
