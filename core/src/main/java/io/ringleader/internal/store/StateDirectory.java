package io.ringleader.internal.store;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringleader.internal.Names;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** A locked directory that holds one member's term ceiling. It is never wiped. */
public final class StateDirectory implements AutoCloseable {
  private static final String STATE = "ringleader.state";
  private static final String DRAFT = "ringleader.state.new";
  private static final String LOCK = "ringleader.lock";

  /**
   * On POSIX, closing any channel to a file drops the process's lock on it, so no second one may be
   * opened. A system property marks each open directory, because other class loaders see it too.
   */
  private static final String OPEN_IN_THIS_JVM = "io.ringleader.locked:";

  private final Path directory;
  private final String clusterName;
  private final String memberName;
  private @Nullable FileChannel lock;
  private long ceilingAtOpen;
  private boolean writing;
  private boolean closed;

  private StateDirectory(Path directory, String clusterName, String memberName) {
    this.directory = directory;
    this.clusterName = clusterName;
    this.memberName = memberName;
  }

  /** Opens or creates the directory, or throws {@link IllegalStateException} saying what to do. */
  public static StateDirectory open(Path path, String clusterName, String memberName) {
    try {
      Path real = create(path.toAbsolutePath());
      if (System.getProperties().putIfAbsent(OPEN_IN_THIS_JVM + real, "true") != null) {
        throw inUse(real);
      }
      StateDirectory store = new StateDirectory(real, clusterName, memberName);
      try {
        store.load();
      } catch (IOException | RuntimeException e) {
        store.close();
        throw e;
      }
      return store;
    } catch (IOException e) {
      throw refusal(
          path,
          "cannot be used ("
              + e
              + "). Give a directory that this process can write, with free space",
          e);
    }
  }

  public long ceilingAtOpen() {
    return ceilingAtOpen;
  }

  /** Returns once the ceiling would survive a power cut. A cut before then leaves the old one. */
  public void write(long termCeiling) throws IOException {
    beginWrite();
    try {
      replaceState(termCeiling);
    } finally {
      endWrite();
    }
  }

  /** Does not wait for a write, which may hang. The lock is then kept until that write returns. */
  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      if (!writing) {
        unlock();
      }
    }
  }

  private synchronized void beginWrite() throws IOException {
    checkState(!writing, "writes must not overlap");
    if (closed) {
      throw new IOException("the state directory is closed");
    }
    writing = true;
  }

  private synchronized void endWrite() throws IOException {
    writing = false;
    if (closed) {
      unlock();
    }
  }

  private void replaceState(long termCeiling) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.wrap(new StateFile(clusterName, memberName, termCeiling).toBytes());
    try (FileChannel draft =
        FileChannel.open(directory.resolve(DRAFT), CREATE, WRITE, TRUNCATE_EXISTING)) {
      while (bytes.hasRemaining()) {
        draft.write(bytes);
      }
      draft.force(true);
    }
    Files.move(directory.resolve(DRAFT), directory.resolve(STATE), StandardCopyOption.ATOMIC_MOVE);
    sync(directory);
  }

  private void unlock() throws IOException {
    try {
      if (lock != null) {
        lock.close();
      }
    } finally {
      System.clearProperty(OPEN_IN_THIS_JVM + directory);
    }
  }

  private void load() throws IOException {
    lock = FileChannel.open(directory.resolve(LOCK), CREATE, WRITE);
    try {
      if (lock.tryLock() == null) {
        throw inUse(directory);
      }
    } catch (OverlappingFileLockException e) {
      throw inUse(directory);
    }
    if (Files.notExists(directory.resolve(STATE))) {
      write(0);
      return;
    }
    StateFile state = read();
    if (!state.clusterName().equals(clusterName)
        || !Names.fold(state.memberName()).equals(Names.fold(memberName))) {
      throw refusal(
          directory,
          "belongs to member '"
              + state.memberName()
              + "' of cluster '"
              + state.clusterName()
              + "', not to '"
              + memberName
              + "' of '"
              + clusterName
              + "'. Give each member a directory of its own",
          null);
    }
    ceilingAtOpen = state.termCeiling();
    // The last run may have died between its rename and its sync.
    sync(directory);
  }

  private StateFile read() throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(directory.resolve(STATE))) {
      bytes = in.readNBytes(StateFile.MAX_BYTES);
    }
    try {
      return StateFile.parse(bytes);
    } catch (IOException e) {
      throw refusal(directory, "has a file " + STATE + " that " + e.getMessage(), e);
    }
  }

  private static Path create(Path path) throws IOException {
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(path)) {
      create(parent);
      Files.createDirectories(path);
      sync(parent);
    }
    return path.toRealPath();
  }

  private static void sync(Path directory) throws IOException {
    // Windows cannot open a directory as a file.
    if (File.separatorChar == '/') {
      try (FileChannel channel = FileChannel.open(directory, READ)) {
        channel.force(true);
      }
    }
  }

  private static IllegalStateException inUse(Path path) {
    return refusal(
        path,
        "is locked by a running member. Stop that one, or give each member a directory of its own",
        null);
  }

  private static IllegalStateException refusal(Path path, String why, @Nullable Exception cause) {
    return new IllegalStateException(
        Names.printable("stateDirectory " + path + " " + why + "."), cause);
  }
}
