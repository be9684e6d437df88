package io.ringleader.internal.runtime;

import static com.google.common.base.Preconditions.checkState;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that refuses to be awaited by the very callback or task that it waits for. */
final class HandOverFuture<T> extends CompletableFuture<T> {
  private final ElectionHandle election;

  HandOverFuture(ElectionHandle election) {
    this.election = election;
  }

  /** Completes on a callback thread, because the application's stages run where it completes. */
  static void settle(HandOverFuture<Void> future, @Nullable RuntimeException failure) {
    ClusterRuntime cluster = future.election.cluster();
    UserCode.Call completion =
        () -> {
          if (failure == null) {
            future.complete(null);
          } else {
            future.completeExceptionally(failure);
          }
        };
    cluster.host().execute(() -> UserCode.call(cluster, null, completion));
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new HandOverFuture<>(election);
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    await(Long.MAX_VALUE);
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    await(unit.toNanos(timeout));
    return super.get(0, unit);
  }

  @Override
  public T join() {
    try {
      await(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return super.join();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The stage only completes another future.
  private void await(long timeoutNanos) throws InterruptedException {
    checkState(
        !UserCode.isCalledBy(election),
        "a callback or task of election '%s' cannot wait for a hand-over, which waits for it; use thenRun, or do not wait",
        election.name());
    if (!isDone()) {
      CompletableFuture<Void> plain = new CompletableFuture<>();
      whenComplete((value, failure) -> plain.complete(null));
      election.cluster().host().await(plain, timeoutNanos);
    }
  }
}
