package io.ringleader.internal.protocol;

import java.util.List;

/**
 * Messages from one incarnation to another.
 *
 * @param recipient {@link Identity#NOBODY} when greeting a stranger
 */
public record Frame(long sender, long recipient, List<Message> messages) {}
