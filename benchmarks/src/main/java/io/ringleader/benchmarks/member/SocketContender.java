package io.ringleader.benchmarks.member;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * The floor: no protocol at all. Member 0 leads and the others block on a socket to it. At the end
 * of that stream each of them takes member 1 for the leader, without a word to anyone.
 */
final class SocketContender implements Contender {
  private static final int CONNECT_ATTEMPTS = 6_000;

  private final MemberSettings settings;
  private final List<Closeable> sockets = new ArrayList<>();
  private volatile boolean leading;

  SocketContender(MemberSettings settings) throws IOException, InterruptedException {
    this.settings = settings;
    InetAddress host = InetAddress.getLoopbackAddress();
    if (settings.index() == 0) {
      try (ServerSocket server = new ServerSocket(settings.firstPort(), settings.size(), host)) {
        while (sockets.size() < settings.size() - 1) {
          sockets.add(server.accept());
        }
      }
      follow(System.nanoTime(), 0);
    } else {
      InputStream leader = connect(host).getInputStream();
      follow(System.nanoTime(), 0);
      new Thread(() -> awaitEnd(leader), "await-end").start();
    }
  }

  private Socket connect(InetAddress host) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < CONNECT_ATTEMPTS; attempt++) {
      try {
        return new Socket(host, settings.firstPort());
      } catch (ConnectException notListeningYet) {
        Thread.sleep(10);
      }
    }
    throw new ConnectException("member 0 never listened");
  }

  private void awaitEnd(InputStream leader) {
    try {
      if (leader.read() < 0) {
        follow(System.nanoTime(), 1);
      }
    } catch (IOException e) {
      MemberMain.fail(e);
    }
  }

  private void follow(long stampNanos, int leader) {
    leading = leader == settings.index();
    Reports.leader(stampNanos, MemberSettings.nameOf(leader), leading);
  }

  @Override
  public boolean isLeader() {
    return leading;
  }

  @Override
  public int knownMembers() {
    return settings.size();
  }

  @Override
  public void leave() throws IOException {
    leading = false;
    for (Closeable socket : sockets) {
      socket.close();
    }
  }
}
