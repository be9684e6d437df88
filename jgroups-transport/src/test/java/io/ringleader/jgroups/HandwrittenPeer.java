package io.ringleader.jgroups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;

/** Spells out the connection format byte by byte, which pins it for later releases. */
final class HandwrittenPeer implements AutoCloseable {
  static final byte[] OPENING = {'R', 'L', 'D', 'R', 1};
  static final int GREETING = 0;
  static final int ELECTION = 1;
  static final int JGROUPS = 2;

  final Socket socket;

  HandwrittenPeer(Socket socket) {
    this.socket = socket;
  }

  HandwrittenPeer(int port) throws IOException {
    this(new Socket(Ports.LOOPBACK, port));
  }

  HandwrittenPeer write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  HandwrittenPeer frame(int kind, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(5 + payload.length);
    return write(frame.putInt(payload.length).put((byte) kind).put(payload).array());
  }

  /** Greets as the one process that claims this port. */
  HandwrittenPeer greet(String clusterName, int advertisedPort) throws IOException {
    ByteArrayDataOutput greeting = ByteStreams.newDataOutput();
    greeting.writeByte(clusterName.length());
    greeting.write(clusterName.getBytes(UTF_8));
    greeting.writeLong(1);
    greeting.writeLong(advertisedPort);
    greeting.write(new byte[] {4, 127, 0, 0, 1});
    greeting.writeShort(advertisedPort);
    greeting.writeByte(0);
    greeting.writeUTF("a field of a later release");
    return write(OPENING).frame(GREETING, greeting.toByteArray());
  }

  byte[] readGreeting() throws IOException {
    socket.setSoTimeout(90_000);
    DataInputStream in = new DataInputStream(socket.getInputStream());
    assertThat(in.readNBytes(OPENING.length)).isEqualTo(OPENING);
    int length = in.readInt();
    assertThat(in.read()).isEqualTo(GREETING);
    return in.readNBytes(length);
  }

  /** Reads until the member hangs up. */
  void awaitEnd() throws IOException {
    socket.setSoTimeout(90_000);
    try {
      ByteStreams.exhaust(socket.getInputStream());
    } catch (SocketException reset) {
      // An end too.
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
