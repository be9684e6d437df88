package io.ringleader.internal.protocol;

import io.ringleader.Member;
import io.ringleader.internal.Names;

/**
 * A member and the transport's address for it.
 *
 * @param name its name in the form in which names are compared
 */
public record Peer(Object address, Card card, String name) {
  public Peer(Object address, Card card) {
    this(address, card, Names.fold(card.identity().member().name()));
  }

  long incarnation() {
    return card.identity().incarnation();
  }

  Member member() {
    return card.identity().member();
  }
}
