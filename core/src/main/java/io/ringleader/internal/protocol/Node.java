package io.ringleader.internal.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Longs;
import io.ringleader.Member;
import io.ringleader.RevocationReason;
import io.ringleader.StoreStatus;
import io.ringleader.internal.Limits;
import io.ringleader.internal.Names;
import io.ringleader.internal.Settings;
import io.ringleader.internal.StoreSettings;
import io.ringleader.internal.protocol.checkpoint.Checkpoints;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Effect;
import io.ringleader.internal.protocol.effect.Effect.LogLine;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.ElectionMachine;
import io.ringleader.internal.protocol.election.Pacer;
import io.ringleader.internal.protocol.member.Introductions;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.member.Roster;
import io.ringleader.internal.protocol.message.Frame;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.MemberInfo;
import io.ringleader.internal.protocol.message.Message;
import io.ringleader.internal.protocol.message.Message.AboutCheckpoints;
import io.ringleader.internal.protocol.message.Message.Ended;
import io.ringleader.internal.protocol.message.Message.Goodbye;
import io.ringleader.internal.protocol.message.Message.Hello;
import io.ringleader.internal.protocol.message.Message.HelloSeen;
import io.ringleader.internal.protocol.message.Message.Ping;
import io.ringleader.internal.protocol.message.Message.Pong;
import io.ringleader.internal.protocol.message.Message.Renewal;
import io.ringleader.internal.protocol.message.Message.RenewalReply;
import io.ringleader.internal.protocol.message.Message.Scoped;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Profile;
import io.ringleader.internal.protocol.message.Rank;
import io.ringleader.internal.protocol.message.StoreAnswer;
import io.ringleader.internal.protocol.message.StoredCopies;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.renewal.SharedTerms;
import io.ringleader.internal.protocol.renewal.Supporter;
import io.ringleader.internal.protocol.seat.StoreClient;
import io.ringleader.internal.protocol.vote.Mandate;
import io.ringleader.internal.protocol.vote.NamedMandate;
import io.ringleader.internal.protocol.vote.TermCeiling;
import io.ringleader.internal.protocol.vote.VoteDesk;
import io.ringleader.internal.protocol.vote.VoterSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One member's state machine. The caller sets the time, passes events in, and calls {@link #step}
 * after them and again by {@link #nextStepAt}. Not thread-safe.
 */
public final class Node {
  /** ELECTION takes this many hops along the ring, then goes straight to the heir. */
  public static final int RING_HOPS = 2;

  private static final int LEADERS_TOLD_AT_ONCE = 32;

  private final Context context;
  private final Membership membership;
  private final Introductions introductions;
  private final VoterSet voters;
  private final TermCeiling ceiling;
  private final NamedMandate mandate;
  private final @Nullable StoreClient store;
  private final List<Mandate> mandates;
  private final ElectionTable table;
  private final Checkpoints checkpoints;
  private final SharedTerms sharedTerms;
  private final Supporter supporter;
  private final Pacer pacer;
  private final Diagnosis diagnosis;
  private long nextStepAt = Timing.NEVER;
  private long nextHousekeepingAt;
  private long messagesDropped;
  private boolean ready;

  /** Creates a member that keeps any copies of checkpoints in memory. */
  public Node(
      Settings settings,
      long incarnation,
      long seed,
      long wallMillis,
      @Nullable Long storedCeiling,
      int ringHops) {
    this(settings, incarnation, seed, wallMillis, storedCeiling, null, ringHops);
  }

  /**
   * Creates a member at time 0.
   *
   * @param storedCeiling what the state directory holds, or null without one
   * @param storedCopies its copies of checkpoints, or null without one
   */
  public Node(
      Settings settings,
      long incarnation,
      long seed,
      long wallMillis,
      @Nullable Long storedCeiling,
      @Nullable StoredCopies storedCopies,
      int ringHops) {
    context = new Context(settings, incarnation, seed, ringHops, wallMillis);
    MemberInfo info =
        new MemberInfo(
            context.identity,
            wallMillis,
            settings.guarantee(),
            context.timing,
            0,
            ImmutableLongArray.of());
    membership = new Membership(context, info, VoterSet::areCompatible);
    introductions = new Introductions(context, membership);
    introductions.setProfile(new Profile(settings.version(), true));
    voters = new VoterSet(settings.guarantee(), membership);
    ceiling = new TermCeiling(context, storedCeiling);
    mandate = new NamedMandate(context, membership, ceiling);
    StoreSettings stored = settings.store();
    store =
        stored == null
            ? null
            : new StoreClient(context, membership, introductions, voters, stored.seatLease());
    if (voters.areSeats()) {
      mandates = requireNonNull(store).mandates();
    } else {
      mandates = voters.includesSelf() ? List.of(mandate) : List.of();
    }
    table = new ElectionTable(context);
    checkpoints =
        new Checkpoints(
            context,
            membership,
            introductions,
            voters,
            store,
            storedCopies,
            (election, ownTerm, higherTerm) ->
                touch(election).onHigherTermFound(ownTerm, higherTerm));
    sharedTerms = new SharedTerms(context, membership, voters);
    supporter = new Supporter(context, membership, mandates);
    pacer = new Pacer(context);
    diagnosis =
        new Diagnosis(
            context,
            membership,
            introductions,
            voters,
            ceiling,
            mandate,
            checkpoints,
            store == null ? null : store.diagnosis());
    nextHousekeepingAt = context.timing.timeoutNanos();
    if (voters.names().size() == 2) {
      context.outbox.tell(
          new LogLine(
              true,
              "Two voters survive no failure, because a majority needs both; add a third, which need not campaign"));
    }
  }

  /** Starts as part of a formed cluster, sparing a large simulation n * n hellos. */
  public void assume(Roster roster) {
    membership.assume(roster);
    voters.refresh();
    introductions.assume(requireNonNull(roster.get(context.incarnation())).info());
  }

  public void setTime(long now, long wallMillis) {
    context.now = Math.max(context.now, now);
    context.wallMillis = wallMillis;
    if (context.now - context.timing.intervalNanos() > nextStepAt) {
      long pausedNanos = context.now - nextStepAt;
      if (pausedNanos > context.timing.timeoutNanos() / 2) {
        context.outbox.tell(
            new LogLine(
                true,
                "This member was paused for "
                    + TimeUnit.NANOSECONDS.toMillis(pausedNanos)
                    + " ms"));
      }
      nextStepAt = Timing.NEVER;
      context.listenUntil = context.after(Wait.LISTEN_AFTER_PAUSE);
      membership.restartWaits();
    }
  }

  /** Returns how long frames may wait before the runtime should call {@link #fellBehind}. */
  public long longestBacklogNanos() {
    return context.timing.probeRetryNanos();
  }

  /**
   * Frames have waited long in this member's own queue. The answers that it waits for may be among
   * them, so it takes nobody for silent and starts nothing new until it has caught up.
   */
  public void fellBehind() {
    context.listenUntil = Math.max(context.listenUntil, context.after(Wait.ANSWER));
    membership.restartWaits();
    diagnosis.noteBacklog();
  }

  public void receive(Object address, Frame frame) {
    if (frame.sender() == context.incarnation()) {
      return;
    }
    Peer from = membership.peer(frame.sender());
    if (from != null && !membership.hear(from)) {
      return;
    }
    boolean forThisRun = frame.recipient() == context.incarnation();
    for (Message message : frame.messages()) {
      if (message instanceof Hello hello) {
        if (from == null && membership.roster().peers().size() >= Limits.MEMBERS) {
          messagesDropped++;
          return;
        }
        introductions.onHello(address, hello);
        from = membership.peer(frame.sender());
      } else if (from != null && forThisRun) {
        dispatch(from, message);
      }
    }
    if (from == null || (!forThisRun && frame.recipient() != Identity.NOBODY)) {
      introductions.askForInfo(address);
    }
  }

  public void viewChanged(Set<?> others) {
    membership.viewChanged(others);
    introductions.viewChanged(others);
  }

  public void discovered(Object address) {
    introductions.discovered(address);
  }

  public void discoveryFinished() {
    introductions.discoveryFinished();
  }

  public void discoveryIncomplete(long longestWaitNanos, String reason) {
    introductions.discoveryIncomplete(longestWaitNanos, reason);
  }

  public void connectionLost(Object address) {
    Peer peer = membership.roster().at(address);
    if (peer != null) {
      membership.detector(peer).connectionLost();
    }
  }

  public void connectionRefused(Object address) {
    introductions.refused(address);
    Peer peer = membership.roster().at(address);
    if (peer != null) {
      membership.detector(peer).connectionRefused();
    }
  }

  public void persisted(long termCeiling) {
    ceiling.persisted(termCeiling);
    table.markWaitingVotesDue();
  }

  public void persistFailed(String why) {
    ceiling.persistFailed(why);
    table.markWaitingVotesDue();
  }

  /** Sets the text by which other members' transports reach this one, for the store to list. */
  public void setAddress(String address) {
    if (store != null) {
      store.setAddress(address);
    }
  }

  public void storeAnswered(long number, StoreAnswer answer) {
    requireNonNull(store).onAnswer(number, answer);
  }

  /** The application can, or cannot, do a leader's work. A recovery ends every back-off. */
  public void setFit(boolean fit) {
    if (fit && !context.fit) {
      table.elections().forEach(election -> election.eligibility().endBackOff());
    }
    context.fit = fit;
    introductions.setProfile(new Profile(context.settings.version(), fit));
    table.sweepAll();
  }

  /** The member is closing, and has withdrawn from every election. */
  public void startClosing() {
    checkpoints.startClosing();
    if (store != null) {
      store.startClosing();
    }
  }

  /**
   * Returns whether a closing member has handed over its seats and copies. Its terms must end too.
   */
  public boolean hasHandedOver() {
    return (store == null || store.hasClosed()) && checkpoints.hasHandedOver();
  }

  /** Returns where the events that concern checkpoints go. */
  public Checkpoints checkpoints() {
    return checkpoints;
  }

  /** The application has opened an election, or has dropped it after withdrawing. */
  public void setOpen(String election, boolean open) {
    touch(election).setOpen(open);
  }

  public void campaign(String election) {
    touch(election).campaign();
  }

  public void withdraw(String election, RevocationReason reason) {
    touch(election).withdraw(reason);
  }

  /** The runtime has made a term invalid, for the application or because it found it expired. */
  public void leaseEnded(String election, long term, RevocationReason reason) {
    touch(election).onLeaseEnded(term, reason);
  }

  /** Asks for a transfer, or returns false if the term is over. */
  public boolean transfer(String election, long term, String memberName) {
    return touch(election).requestTransfer(term, memberName);
  }

  /** The tasks and callbacks of this member's last term have returned. */
  public void workFinished(String election) {
    touch(election).onWorkFinished();
  }

  /** Tasks or callbacks of an earlier incarnation's term still run, until {@link #workFinished}. */
  public void workInherited(String election) {
    touch(election).onWorkInherited();
  }

  /** Tells everyone that this member has left. Only its last step may follow. */
  public void sayGoodbye() {
    List<ElectionMachine> vacant = table.leaderless().stream().limit(LEADERS_TOLD_AT_ONCE).toList();
    for (Peer peer : membership.roster().peers()) {
      if (peer.incarnation() != context.incarnation() && membership.isLive(peer.incarnation())) {
        // A member that heard the goodbye first would stand against the named successor.
        vacant.forEach(election -> election.repeatRelease(peer));
        context.send(peer, new Goodbye());
      }
    }
  }

  /** Does all that is due, and returns the effects since the last step. */
  public List<Effect> step() {
    boolean wasSettled = introductions.isSettled();
    boolean housekeepingIsDue = context.now >= nextHousekeepingAt;
    if (housekeepingIsDue) {
      membership.forgetTheLongGone();
    }
    membership.advance();
    boolean livenessChanged = membership.commitChanges();
    boolean membersChanged = membership.takeInfoChanged() || livenessChanged;
    if (membersChanged) {
      voters.refresh();
    }
    boolean seatsChanged = store != null && store.advance(membersChanged);
    introductions.askForTrimmedInfos();
    long deadline = introductions.advance();
    boolean sitOutEnded = mandate.endSitOutIfDue();
    boolean coverLapsed = sharedTerms.advance(membersChanged);
    Set<Long> unsupported = supporter.advance();
    if (seatsChanged || sitOutEnded) {
      table.markWaitingVotesDue();
    }
    deadline = Math.min(deadline, checkpoints.advance(membersChanged));
    if (membership.takeRosterChanged() || seatsChanged || wasSettled != introductions.isSettled()) {
      table.sweepAll();
    } else {
      table.sweepFollowersOf(unsupported);
      if (livenessChanged || coverLapsed) {
        Set<Long> changed = membership.takeChangedMembers();
        table.sweepConcerned(changed, !changed.stream().allMatch(membership::isLive));
      }
    }
    table.sweep(membership.takeChangedElections(), membership.takeAnyWithdrawn());
    table.startStep();
    pacer.wake(table::markDue);
    advanceElections();
    sharedTerms.sendOffers();
    advanceElections();
    deadline = Math.min(deadline, checkpoints.finishStep(membersChanged));
    table.publish();
    for (Peer arrival : membership.takeArrivals()) {
      tellLeaders(arrival, true);
    }
    if (housekeepingIsDue) {
      nextHousekeepingAt =
          context.timing.nextBeatAfter(context.now) + context.nanos(Wait.HOUSEKEEPING);
      keepHouse();
    }
    // The detectors advance again, because elections have begun to wait for answers.
    deadline = Math.min(deadline, membership.advance());
    ceiling.advance();
    if (store != null) {
      deadline = Math.min(deadline, store.finishStep());
    }
    ready |=
        introductions.isSettled()
            && !(voters.includesSelf() && mandate.isSittingOut())
            && (store == null || store.isReady());
    deadline =
        Longs.min(
            deadline,
            mandate.deadline(),
            table.deadline(),
            sharedTerms.deadline(),
            supporter.deadline(),
            pacer.deadline());
    // A step in every interval is how the member notices its own pauses.
    nextStepAt = Math.min(deadline, context.timing.nextBeatAfter(context.now));
    return context.outbox.drain();
  }

  public long nextStepAt() {
    return nextStepAt;
  }

  /** Returns the live members, ordered by name. */
  public List<Member> members() {
    return membership.roster().peers().stream()
        .filter(peer -> membership.isLive(peer.incarnation()))
        .sorted(Comparator.comparing(Peer::name))
        .map(Peer::member)
        .toList();
  }

  /**
   * Returns a function from an election to the names of the members that are live now, highest rank
   * first. Any thread may apply it, at any later time.
   */
  public Function<String, List<String>> rings() {
    List<Identity> live =
        membership.roster().peers().stream()
            .filter(
                peer -> membership.isLive(peer.incarnation()) && !membership.isConflicting(peer))
            .map(peer -> peer.info().identity())
            .toList();
    return election ->
        live.stream()
            .sorted(Comparator.comparing((Identity member) -> Rank.of(election, member)).reversed())
            .map(member -> member.member().name())
            .toList();
  }

  public List<String> reachableVoters() {
    return voters.reachableNames();
  }

  /**
   * Returns whether this member has joined and has finished its first sit-out. It then stays true.
   */
  public boolean isReady() {
    return ready;
  }

  public Optional<StoreStatus> storeStatus() {
    return store == null ? Optional.empty() : Optional.of(store.diagnosis().status());
  }

  public List<String> problems() {
    return diagnosis.problems();
  }

  public String whyNoLeader(String election) {
    ElectionMachine machine = table.get(election);
    return machine == null
        ? "the election has only just been opened"
        : diagnosis.whyNoLeader(machine);
  }

  /** Returns how many elections this member holds state for. */
  public int electionCount() {
    return table.size();
  }

  public long messagesSuppressed() {
    return context.messagesSuppressed;
  }

  public long messagesDropped() {
    return messagesDropped;
  }

  private void dispatch(Peer from, Message message) {
    if (message instanceof Scoped scoped) {
      if (!membership.isConflicting(from)) {
        deliver(from, scoped);
      }
    } else if (message instanceof AboutCheckpoints about) {
      if (!membership.isConflicting(from)) {
        checkpoints.onMessage(from, about);
      }
    } else if (message instanceof Renewal renewal) {
      if (!membership.isConflicting(from)) {
        supporter.onRenewal(from, renewal, ended -> onSharedTermEnded(from, ended));
      }
    } else if (message instanceof RenewalReply reply) {
      sharedTerms.onReply(from, reply);
    } else if (message instanceof Ping ping) {
      context.send(from, new Pong(ping.stamp()));
    } else if (message instanceof Pong pong) {
      membership.detector(from).ponged(pong.stamp());
    } else if (message instanceof HelloSeen seen) {
      introductions.onHelloSeen(from.address(), seen);
    } else if (message instanceof Goodbye) {
      membership.detector(from).left();
    }
  }

  private void deliver(Peer from, Scoped message) {
    String election = message.election();
    ElectionMachine machine = table.get(election);
    if (machine == null && (table.size() >= Limits.ELECTIONS || !Names.isClean(election))) {
      messagesDropped++;
    } else if (machine != null && machine.isRoutine(from, message)) {
      machine.onMessage(from, message);
    } else {
      touch(election).onMessage(from, message);
    }
  }

  private void onSharedTermEnded(Peer leader, Ended ended) {
    if (table.get(ended.election()) != null) {
      deliver(leader, ended);
    }
  }

  private void advanceElections() {
    table.advance();
    for (Message own = context.outbox.nextToSelf();
        own != null;
        own = context.outbox.nextToSelf()) {
      dispatch(membership.self(), own);
      table.advance();
    }
  }

  private ElectionMachine touch(String election) {
    ElectionMachine machine = table.get(election);
    if (machine == null) {
      VoteDesk desk = new VoteDesk(context, membership, mandates, election);
      machine =
          new ElectionMachine(
              election,
              context,
              membership,
              introductions,
              voters,
              desk,
              sharedTerms,
              supporter,
              pacer);
      table.add(machine);
    }
    table.markDue(election);
    return machine;
  }

  /** With many elections, their leaders' offers and the member's own probes tell it the rest. */
  private void tellLeaders(Peer peer, boolean firstHandOnly) {
    if (membership.isResponsive(peer)) {
      for (ElectionMachine machine : table.next(LEADERS_TOLD_AT_ONCE)) {
        machine.tellLeader(peer, firstHandOnly);
      }
    }
  }

  /** Repairs lost gossip with one random member, forgets unused elections and logs trouble. */
  private void keepHouse() {
    List<Peer> peers = membership.roster().peers();
    tellLeaders(peers.get(context.random.nextInt(peers.size())), false);
    context.electionLog.endRound();
    context.backOffs.values().removeIf(until -> until <= context.now);
    List<ElectionMachine> elections = table.leaderless();
    diagnosis.report(elections);
    for (ElectionMachine machine : elections) {
      if (machine.isForgettable()) {
        context.forgottenTerm = Math.max(context.forgottenTerm, machine.highestTerm());
        table.remove(machine);
      }
    }
  }
}
