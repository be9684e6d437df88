package io.ringleader.examples.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds loopback addresses for members to listen on. */
public final class FreePorts {
  private static final String HOST = "127.0.0.1";

  private FreePorts() {}

  /**
   * Returns addresses as HOST:PORT. They lie below the ports that the system hands out, one of
   * which could go to an outgoing connection while its member restarts.
   */
  public static List<String> addresses(int count) {
    List<String> free =
        ThreadLocalRandom.current()
            .ints(1000, 20_000, 32_000)
            .distinct()
            .filter(FreePorts::isFree)
            .limit(count)
            .mapToObj(port -> HOST + ":" + port)
            .toList();
    if (free.size() < count) {
      throw new IllegalStateException("cannot listen on " + HOST + "; is loopback up?");
    }
    return free;
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
