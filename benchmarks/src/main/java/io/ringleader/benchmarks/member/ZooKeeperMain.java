package io.ringleader.benchmarks.member;

import java.io.File;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A single ZooKeeper server on loopback, with no admin server, which runs until its standard input
 * ends. A short tick and no fsync are both in Curator's favour.
 */
public final class ZooKeeperMain {
  private static final int TICK_MILLIS = 100;
  private static final int UNLIMITED_CONNECTIONS = 0;

  private ZooKeeperMain() {}

  public static void main(String[] arguments) throws Exception {
    System.setProperty("zookeeper.forceSync", "no");
    System.setProperty("zookeeper.preAllocSize", "1024");
    File data = new File("data");
    ZooKeeperServer server = new ZooKeeperServer(data, data, TICK_MILLIS);
    server.setMaxSessionTimeout(Integer.MAX_VALUE);
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
    ServerCnxnFactory.createFactory(address, UNLIMITED_CONNECTIONS).startup(server);
    Reports.write(Reports.JOINED, System.nanoTime(), "");
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
