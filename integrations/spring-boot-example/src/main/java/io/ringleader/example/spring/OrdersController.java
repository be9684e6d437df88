package io.ringleader.example.spring;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Member;
import java.net.URI;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrdersController {
  private final Member self;
  private final Election election;

  OrdersController(Cluster cluster, Election election) {
    this.self = cluster.self();
    this.election = election;
  }

  @GetMapping(path = "/orders", produces = "text/plain")
  ResponseEntity<String> orders() {
    if (election.isLeader()) {
      return ResponseEntity.ok("served by " + self.name() + "\n");
    }
    return election
        .leader()
        .map(leader -> leader.member().attributes().get("url"))
        .map(url -> redirect(URI.create(url + "/orders")))
        .orElseGet(() -> ResponseEntity.status(503).header("Retry-After", "1").build());
  }

  private static ResponseEntity<String> redirect(URI target) {
    return ResponseEntity.status(HttpStatus.TEMPORARY_REDIRECT).location(target).build();
  }
}
