package dev.weft.rxm;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives things small numbers, for a core or a peer to hand back. */
final class Tickets<T> {
    private @Nullable Object[] holders = {};

    /** A stack: the numbers from {@code issued} on are free. */
    private int[] numbers = {};

    private int issued;

    int issue(T holder) {
        if (issued == numbers.length) {
            grow();
        }
        int number = numbers[issued++];
        holders[number] = holder;
        return number;
    }

    /** The holder of a number, which may be any that came from the wire. */
    @SuppressWarnings("unchecked")
    @Nullable
    T find(long number) {
        return number >= 0 && number < holders.length ? (T) holders[(int) number] : null;
    }

    /** The same, and the number is free again. */
    @Nullable
    T redeem(long number) {
        T holder = find(number);
        if (holder != null) {
            holders[(int) number] = null;
            numbers[--issued] = (int) number;
        }
        return holder;
    }

    void redeemAll(Consumer<T> action) {
        for (int number = 0; number < holders.length; number++) {
            T holder = redeem(number);
            if (holder != null) {
                action.accept(holder);
            }
        }
    }

    private void grow() {
        holders = Arrays.copyOf(holders, Math.max(4, 2 * issued));
        numbers = Arrays.copyOf(numbers, holders.length);
        for (int number = issued; number < numbers.length; number++) {
            numbers[number] = number;
        }
    }
}
