package io.ringleader.jgroups.internal.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.primitives.Ints;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jgroups.Address;
import org.jgroups.BytesMessage;
import org.jgroups.EmptyMessage;
import org.jgroups.Message;
import org.jgroups.ObjectMessage;
import org.jgroups.protocols.FORK;
import org.jgroups.protocols.PingHeader;
import org.jgroups.protocols.UnicastHeader3;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.util.ByteArrayDataOutputStream;
import org.jgroups.util.Digest;
import org.jgroups.util.SeqnoList;
import org.jgroups.util.UUID;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
  private static final short PROTOCOL = 7;

  private final Address sender = new UUID(1, 1);
  private final Address self = new UUID(2, 2);
  private final Message retransmission =
      new ObjectMessage(self, new SeqnoList(100, 5).add(7, 50))
          .setFlag(Message.Flag.OOB)
          .putHeader(PROTOCOL, UnicastHeader3.createXmitReqHeader());
  private final Message stability = new ObjectMessage(null, new Digest(sender, 3, 4));
  private final Message join =
      new BytesMessage(self, new byte[] {1, 2})
          .putHeader(PROTOCOL, new GMS.GmsHeader(GMS.GmsHeader.JOIN_REQ, sender));

  private static byte[] encode(Message message) throws IOException {
    ByteArrayDataOutputStream out = MessageCodec.encode(message);
    return Arrays.copyOf(out.buffer(), out.position());
  }

  private Message decode(byte[] bytes) throws IOException, ClassNotFoundException {
    return MessageCodec.decode(bytes, sender, self);
  }

  @Test
  void keepsWhatTheProtocolsSend() throws Exception {
    Message request = decode(encode(retransmission));
    assertThat(request.<SeqnoList>getObject()).hasSize(44).contains(7L, 50L);
    assertThat(request.isFlagSet(Message.Flag.OOB)).isTrue();
    assertThat(request.<UnicastHeader3>getHeader(PROTOCOL).type())
        .isEqualTo(UnicastHeader3.XMIT_REQ);
    assertThat(request.getDest()).isEqualTo(self);

    Message gossip = decode(encode(stability));
    assertThat(gossip.<Digest>getObject().get(sender)).containsExactly(3, 4);
    assertThat(gossip.getDest()).isNull();
    assertThat(gossip.getSrc()).isEqualTo(sender);
  }

  @Test
  void refusesOtherProtocolsAndVersions() throws IOException {
    byte[] foreign = encode(new EmptyMessage(self).putHeader(PROTOCOL, new FORK.ForkHeader()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decode(foreign))
        .withMessageContaining("a protocol that this stack lacks");

    byte[] later = encode(join);
    later[0] = (byte) (later[0] + 8);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decode(later))
        .withMessageContaining("use one major.minor version");
  }

  @Test
  void refusesADiscoveryCountThatItsPayloadCannotHold() throws IOException {
    byte[] bytes =
        encode(
            new BytesMessage(self, Ints.toByteArray(Integer.MAX_VALUE))
                .putHeader(PROTOCOL, new PingHeader(PingHeader.GET_MBRS_REQ)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decode(bytes))
        .withMessageContaining("counts more than it holds");
  }

  @Test
  void noDamagedMessageCostsAMebibyte() throws IOException {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    ThreadMXBean meter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    List<byte[]> samples = List.of(encode(retransmission), encode(stability), encode(join));
    samples.forEach(this::readable);
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes = samples.get(round % samples.size()).clone();
      ByteBuffer.wrap(bytes).putShort(random.nextInt(bytes.length - 1), (short) random.nextInt());
      long before = meter.getCurrentThreadAllocatedBytes();
      refused += readable(bytes) ? 0 : 1;
      assertThat(meter.getCurrentThreadAllocatedBytes() - before)
          .as("seed %d, round %d", seed, round)
          .isLessThan(1 << 20);
    }
    assertThat(refused).isBetween(1, 19_999);
  }

  private boolean readable(byte[] bytes) {
    try {
      return decode(bytes) != null;
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      return false;
    }
  }
}
