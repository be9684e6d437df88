package io.ringleader.readme;

import io.ringleader.spring.CurrentLeadership;
import io.ringleader.spring.LeaderOnly;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

@SpringBootApplication
@EnableScheduling
public class Orders {
  public static void main(String[] args) {
    SpringApplication.run(Orders.class, args);
  }

  @Scheduled(fixedDelay = 1000)
  @LeaderOnly
  public void work() {
    System.out.println("working in term " + CurrentLeadership.get().term());
  }
}
