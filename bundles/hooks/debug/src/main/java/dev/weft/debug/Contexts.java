package dev.weft.debug;

import dev.weft.api.Flags;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The contexts in use on one endpoint. A completion says whether it is of a receive, so the two directions may use the
 * same numbers. 0 stands for no context.
 */
final class Contexts {
    private final Map<Long, Set<Post>> ofReceives = new HashMap<>();
    private final Map<Long, Set<Post>> ofOthers = new HashMap<>();

    /** The oldest outstanding operation with this one's context, other than the claim that it takes. */
    @Nullable
    Post rivalOf(Post post) {
        if (isNamed(post)) {
            for (Post holder : holdersLike(post).getOrDefault(post.context, Set.of())) {
                if (!(holder.claims() && post.takesClaim())) {
                    return holder;
                }
            }
        }
        return null;
    }

    void hold(Post post) {
        if (isNamed(post)) {
            holdersLike(post)
                    .computeIfAbsent(post.context, _ -> LinkedHashSet.newLinkedHashSet(1))
                    .add(post);
        }
    }

    void release(Post post) {
        holdersLike(post)
                .computeIfPresent(post.context, (_, posts) -> posts.remove(post) && posts.isEmpty() ? null : posts);
    }

    private Map<Long, Set<Post>> holdersLike(Post post) {
        return post.has(Flags.RECEIVE) ? ofReceives : ofOthers;
    }

    /** The completion of a mere peek is marked as such, and an inject has none. */
    private static boolean isNamed(Post post) {
        return post.context != 0 && !post.isSilent() && (!post.has(Flags.PEEK) || post.claims());
    }
}
