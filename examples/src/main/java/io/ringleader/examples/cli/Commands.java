package io.ringleader.examples.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import io.ringleader.Guarantee;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/** Gives all commands the same option types and the same one-line errors. */
public final class Commands {
  /** The exit status of a process that Ctrl-C ended. */
  public static final int INTERRUPTED = 130;

  private Commands() {}

  /** Returns the command line of an annotated command and its subcommands. */
  public static CommandLine create(Object command) {
    return new CommandLine(command)
        .setExpandAtFiles(false)
        .setUnmatchedOptionsAllowedAsOptionParameters(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Commands::duration)
        .registerConverter(Guarantee.Kind.class, Commands::guarantee)
        .setParameterExceptionHandler((e, args) -> onBadUsage(e))
        .setExecutionExceptionHandler(Commands::onFailure);
  }

  /** Replaces the characters that could forge a line or steer a terminal. */
  public static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }

  private static Duration duration(String typed) {
    String text = CharMatcher.whitespace().removeFrom(typed).toUpperCase(Locale.ROOT);
    try {
      if (text.endsWith("MS")) {
        return Duration.ofMillis(Long.parseLong(text.substring(0, text.length() - 2)));
      }
      return Duration.parse(text.startsWith("P") ? text : "PT" + text);
    } catch (NumberFormatException | DateTimeParseException e) {
      throw new TypeConversionException(
          "'" + typed + "' is not a duration; write it like 500ms, 2s or 1m");
    }
  }

  private static Guarantee.Kind guarantee(String typed) {
    return Enums.getIfPresent(Guarantee.Kind.class, typed.strip().toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + typed + "' is not a guarantee; choose available, fenced or exclusive"));
  }

  private static int onBadUsage(ParameterException e) {
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    printError(e.getCommandLine(), e.getMessage() + " (see '" + command + " --help')");
    return ExitCode.USAGE;
  }

  private static int onFailure(Exception e, CommandLine command, ParseResult parsed)
      throws Exception {
    if (e instanceof CancellationException) {
      return INTERRUPTED;
    }
    // The library reports a bad setting with these two. Anything else is a bug: show its trace.
    if (e instanceof IllegalArgumentException || e instanceof IllegalStateException) {
      printError(command, String.valueOf(e.getMessage()));
      return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
    throw e;
  }

  private static void printError(CommandLine command, String message) {
    command.getErr().println("error: " + printable(message));
  }
}
