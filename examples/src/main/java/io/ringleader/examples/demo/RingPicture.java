package io.ringleader.examples.demo;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;

/** Draws a ring in the direction that ELECTION travels, from the lowest rank up. */
final class RingPicture {
  private RingPicture() {}

  static String draw(List<String> highestFirst, String leader) {
    String marked = "[" + leader + "]";
    String top =
        Lists.reverse(highestFirst).stream()
            .map(name -> name.equals(leader) ? marked : name)
            .collect(joining(" --> ", "  .-> ", " --."));
    String bottom = "  '" + "-".repeat(top.length() - 4) + "'";
    return "\n" + top.replace(marked, "@|bold,green " + marked + "|@") + "\n" + bottom + "\n\n";
  }
}
