package io.ringleader.examples.cli;

import picocli.CommandLine.Help.Ansi;

/** Prints a narrated example. Text may hold picocli's markup, which colours it on a terminal. */
public final class Story {
  private Story() {}

  /** Starts a section. */
  public static void heading(String text) {
    System.out.println();
    System.out.println(Ansi.AUTO.string("@|bold " + text + "|@"));
  }

  /** Prints a section's line, or lines. */
  public static void tell(String text) {
    Ansi.AUTO
        .string(text)
        .lines()
        .forEach(line -> System.out.println(("   " + line).stripTrailing()));
  }
}
