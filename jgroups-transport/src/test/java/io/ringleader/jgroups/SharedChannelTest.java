package io.ringleader.jgroups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.ringleader.Cluster;
import io.ringleader.Leader;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jgroups.BytesMessage;
import org.jgroups.JChannel;
import org.jgroups.Message;
import org.jgroups.Receiver;
import org.jgroups.protocols.FORK;
import org.jgroups.protocols.FRAG2;
import org.jgroups.protocols.TCP;
import org.jgroups.protocols.TCPPING;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.stack.Protocol;
import org.junit.jupiter.api.Test;

class SharedChannelTest extends NetworkTest {
  private final Queue<String> applicationMessages = new ConcurrentLinkedQueue<>();
  private final int firstPort = Ports.free();
  private int channels;

  /** An application's channel on JGroups' own TCP, not yet connected. */
  private JChannel channel(Protocol top) throws Exception {
    boolean first = channels++ == 0;
    TCP tcp = new TCP();
    tcp.setBindAddr(Ports.LOOPBACK).setBindPort(first ? firstPort : Ports.free()).setPortRange(0);
    TCPPING ping = new TCPPING().setPortRange(0);
    ping.setInitialHosts(List.of(new InetSocketAddress(Ports.LOOPBACK, firstPort)));
    GMS gms = new GMS().printLocalAddress(false).setJoinTimeout(first ? 1 : 60_000);
    NAKACK2 multicasts = new NAKACK2().useMcastXmit(false);
    JChannel channel =
        new JChannel(tcp, ping, multicasts, new UNICAST3(), new STABLE(), gms, new FRAG2(), top);
    channel.name("application-" + channels);
    channel.setReceiver(
        new Receiver() {
          @Override
          public void receive(Message message) {
            applicationMessages.add(
                new String(message.getArray(), message.getOffset(), message.getLength(), UTF_8));
          }
        });
    return closeLater(channel);
  }

  private JChannel connected() throws Exception {
    return channel(new FORK()).connect(clusterName);
  }

  @Test
  void electsBesideTheApplicationAndLeavesItsChannelOpen() throws Exception {
    JChannel bystander = connected();
    List<JChannel> shared = List.of(connected(), connected(), connected());
    List<Cluster> members = new ArrayList<>();
    for (JChannel channel : shared) {
      members.add(candidate(builder().channel(channel), members.size()));
    }

    failOver(members);
    members.forEach(Cluster::close);

    assertThat(shared).allMatch(JChannel::isConnected);
    assertThat(threads()).noneMatch(name -> name.startsWith("ringleader"));
    bystander.send(new BytesMessage(null, "ours".getBytes(UTF_8)));
    eventually(
        () -> assertThat(applicationMessages).containsExactly("ours", "ours", "ours", "ours"));
    awaitAgreement(List.of(candidate(builder().channel(shared.get(0)), 9)));
  }

  @Test
  void failsOverWhenTheApplicationClosesTheLeadersChannel() throws Exception {
    JChannel surviving = connected();
    JChannel closing = connected();
    Cluster leader = candidate(builder().channel(closing), 1);
    awaitAgreement(List.of(leader));
    Cluster heir = candidate(builder().channel(surviving), 2);
    awaitAgreement(List.of(leader, heir));

    closing.close();

    awaitAgreement(List.of(heir));
  }

  @Test
  void aMemberWhoseChannelReconnectsIsReachedAtItsNewAddress() throws Exception {
    Cluster leader = candidate(builder().channel(connected()), 1);
    awaitAgreement(List.of(leader));
    JChannel reconnecting = connected();
    Cluster heir = candidate(builder().channel(reconnecting), 2);
    awaitAgreement(List.of(leader, heir));

    reconnecting.disconnect();
    reconnecting.connect(clusterName);

    leader.election("new").campaign();
    eventually(
        () ->
            assertThat(heir.election("new").leader().map(Leader::member)).contains(leader.self()));
    awaitAgreement(List.of(leader, heir));
  }

  @Test
  void aSecondMemberOnOneChannelIsRefusedAndTheFirstCarriesOn() throws Exception {
    JChannel channel = connected();
    Cluster first = candidate(builder().channel(channel), 1);

    assertThatIllegalStateException()
        .isThrownBy(builder().channel(channel)::start)
        .withMessageContaining("already carries the cluster '" + clusterName);

    awaitAgreement(List.of(first, candidate(builder().channel(connected()), 2)));
  }

  @Test
  void anUnfitChannelIsRefused() throws Exception {
    JChannel withoutFork = channel(null);
    assertThatIllegalStateException()
        .isThrownBy(builder().channel(withoutFork)::start)
        .withMessageContaining("connect it before start()");
    withoutFork.connect(clusterName);
    assertThatIllegalStateException()
        .isThrownBy(builder().channel(withoutFork)::start)
        .withMessageContaining("channel has no FORK");
    assertThatIllegalStateException()
        .isThrownBy(builder().channel(withoutFork).allowPlaintext()::start)
        .withMessageContaining("set them in its own stack");
  }
}
