package io.ringleader.jgroups;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that lasts for one test. */
final class Authority {
  private static final char[] PASSWORD = "test".toCharArray();

  private final X500Name name;
  private final KeyPair keys = newKeys();
  private final Certificate certificate;

  Authority(String name) throws Exception {
    this.name = new X500Name("CN=" + name);
    certificate = sign(this.name, keys, true);
  }

  SSLContext member() throws Exception {
    return memberTrusting(this, "TLS");
  }

  SSLContext memberTrusting(Authority trusted, String protocol) throws Exception {
    KeyPair own = newKeys();
    KeyStore store = emptyStore();
    Certificate[] chain = {sign(new X500Name("CN=member"), own, false), certificate};
    store.setKeyEntry("member", own.getPrivate(), PASSWORD, chain);
    return trusted.context(store, protocol);
  }

  SSLContext withoutCertificate() throws Exception {
    return context(emptyStore(), "TLS");
  }

  private SSLContext context(KeyStore identity, String protocol) throws Exception {
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(identity, PASSWORD);
    KeyStore anchors = emptyStore();
    anchors.setCertificateEntry("authority", certificate);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(anchors);
    SSLContext context = SSLContext.getInstance(protocol);
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private Certificate sign(X500Name subject, KeyPair subjectKeys, boolean authority)
      throws Exception {
    Instant now = Instant.now();
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    name,
                    BigInteger.valueOf(System.nanoTime()).abs(),
                    Date.from(now.minus(Duration.ofDays(1))),
                    Date.from(now.plus(Duration.ofDays(1))),
                    subject,
                    subjectKeys.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
  }

  private static KeyPair newKeys() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }

  private static KeyStore emptyStore() throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
