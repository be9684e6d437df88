package io.ringleader.benchmarks.elections;

import io.ringleader.benchmarks.chaos.Tools;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** What the kernel has sent on a cluster's open connections, whoever wrote it. */
record Traffic(long dataSegments, long bytes) {
  static Traffic between(int firstPort, int lastPort) throws IOException {
    String filter =
        "( sport >= :%1$d and sport <= :%2$d ) or ( dport >= :%1$d and dport <= :%2$d )"
            .formatted(firstPort, lastPort);
    return parse(Tools.run(List.of("ss", "--tcp", "--info", "--numeric", filter), ""));
  }

  static Traffic parse(String sockets) {
    return new Traffic(sum("data_segs_out", sockets), sum("bytes_sent", sockets));
  }

  private static long sum(String field, String sockets) {
    return Pattern.compile("\\b" + field + ":(\\d+)")
        .matcher(sockets)
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }
}
