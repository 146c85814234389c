package dev.weft.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Takes completions on the thread that polls. No lock is held meanwhile, so a handler may post and may block. If it
 * throws, its completion counts as read and those behind it stay queued.
 */
@ConsumerType
@FunctionalInterface
public interface CompletionHandler {
    void onCompletion(Completion completion);
}
