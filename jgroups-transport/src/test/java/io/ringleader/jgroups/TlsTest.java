package io.ringleader.jgroups;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.spi.Transport;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends NetworkTest {
  private final Authority authority = new Authority("ours");

  TlsTest() throws Exception {}

  private Node secure(SSLContext context, int... seeds) {
    int port = Ports.free();
    return node(builder(port, seeds).tls(context), port);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void carriesFramesViewsAndRefusals(String protocol) throws Exception {
    Node a = secure(authority.memberTrusting(authority, protocol));
    Node b = secure(authority.memberTrusting(authority, protocol), a.port);
    awaitView(a, b);

    String largest = "x".repeat(Transport.MAX_FRAME_BYTES);
    a.send(a.peerAt(b.port), largest);
    eventually(() -> assertThat(b.frames.contains(largest)).isTrue());
    a.send(a.peerAt(b.port), "goodbye");
    a.close();

    eventually(() -> assertThat(b.events).containsExactly("lost " + a.port, "refused " + a.port));
    assertThat(b.frames.contains("goodbye")).isTrue();
    assertThat(log()).isEmpty();
  }

  @Test
  void turnsAwayAPeerWithoutACertificate() throws Exception {
    Node member = secure(authority.member());
    assertTurnedAway(member, secure(authority.withoutCertificate(), member.port), "certificate");
  }

  @Test
  void turnsAwayAPeerFromAnotherAuthority() throws Exception {
    Node member = secure(authority.member());
    // With the same name, or the JDK would not even offer the certificate.
    SSLContext foreign = new Authority("ours").memberTrusting(authority, "TLS");
    assertTurnedAway(member, secure(foreign, member.port), "PKIX");
  }

  @Test
  void doesNotTrustASeedFromAnotherAuthority() throws Exception {
    Node seed = secure(new Authority("theirs").memberTrusting(authority, "TLS"));
    assertTurnedAway(secure(authority.member(), seed.port), seed, "PKIX");
  }

  @Test
  void turnsAwayAPlaintextPeerAndBothSayWhy() throws Exception {
    Node member = secure(authority.member());
    assertTurnedAway(member, node(Ports.free(), member.port), "plaintext");
    eventually(() -> assertThat(log()).contains("it speaks TLS and this member does not"));
  }

  private void assertTurnedAway(Node member, Node stranger, String reason) {
    eventually(
        () ->
            assertThat(log())
                .containsPattern(
                    member.port + " turns away .*TLS failed \\(.*" + reason + ".*\\);"));
    eventually(() -> assertThat(stranger.knownWhenDiscoveryFinished).isEmpty());
    assertThat(member.discovered).isEmpty();
    assertThat(member.events).isEmpty();
    assertThat(stranger.discovered).isEmpty();
  }

  @Test
  void stalledHandshakesHoldUpNobody() throws Exception {
    Node a = secure(authority.member());
    for (int i = 0; i < 300; i++) {
      closeLater(new HandwrittenPeer(a.port)).write(new byte[] {0x16, 3, 1});
    }

    Node b = secure(authority.member(), a.port);

    awaitLinks(a, b);
    eventually(
        () ->
            assertThat(log().lines().filter(line -> line.contains("too many connections")))
                .hasSize(1));
  }
}
