package io.ringleader.benchmarks.member;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Asks "do I lead?" every millisecond, as an application would, and appends each answer to a file.
 * A file survives the process, and writing to it wakes no other process during a failover.
 */
public final class AnswerLog implements Runnable {
  private static final int RECORD_BYTES = Long.BYTES + 1;
  private static final long INTERVAL_NANOS = 1_000_000;

  /** One answer, stamped before the question so that a pause cannot make it look stale. */
  public record Answer(long askedNanos, boolean leading) {}

  private final Contender contender;
  private final String member;

  AnswerLog(Contender contender, String member) {
    this.contender = contender;
    this.member = member;
  }

  /** Returns the answers that a member running in {@code directory} has given so far. */
  public static List<Answer> read(Path directory, String member) throws IOException {
    List<Answer> answers = new ArrayList<>();
    Path file = directory.resolve(fileName(member));
    if (Files.exists(file)) {
      ByteBuffer records = ByteBuffer.wrap(Files.readAllBytes(file));
      while (records.remaining() >= RECORD_BYTES) {
        answers.add(new Answer(records.getLong(), records.get() != 0));
      }
    }
    return answers;
  }

  private static String fileName(String member) {
    return member + ".answers";
  }

  @Override
  public void run() {
    byte[] bytes = new byte[RECORD_BYTES];
    ByteBuffer record = ByteBuffer.wrap(bytes);
    try (OutputStream file = new FileOutputStream(fileName(member))) {
      while (true) {
        long askedNanos = System.nanoTime();
        boolean leading = contender.isLeader();
        record.clear().putLong(askedNanos).put((byte) (leading ? 1 : 0));
        file.write(bytes);
        LockSupport.parkNanos(INTERVAL_NANOS);
      }
    } catch (IOException | RuntimeException e) {
      MemberMain.fail(e);
    }
  }
}
