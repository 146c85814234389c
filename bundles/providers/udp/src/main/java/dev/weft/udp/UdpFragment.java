package dev.weft.udp;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.net.RawSocketAddress;
import dev.weft.spi.Fragment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.net.InetSocketAddress;
import java.util.Objects;

/** The functions of weft_udp.c. Without the fragment each returns -1. */
final class UdpFragment {
    private static final Fragment FRAGMENT = new Fragment("weft_udp", UdpFragment.class);
    private static final MethodHandle ADOPT = FRAGMENT.function("weft_udp_adopt", ADDRESS, JAVA_LONG);
    private static final MethodHandle SEND =
            FRAGMENT.function("weft_udp_send", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG);
    private static final MethodHandle RECEIVE =
            FRAGMENT.function("weft_udp_receive", JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
    private static final MethodHandle TAKE_ERROR = FRAGMENT.function("weft_udp_take_error", JAVA_LONG, ADDRESS);

    private UdpFragment() {}

    static MemorySegment nameOf(InetSocketAddress address) {
        return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, RawSocketAddress.encode(address));
    }

    static long adopt(MemorySegment name) {
        try {
            return (long) ADOPT.invokeExact(name, name.byteSize());
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long send(long descriptor, MemorySegment bytes, long offset, long length, long segment, MemorySegment name) {
        Objects.checkFromIndexSize(offset, length, bytes.byteSize());
        try {
            return (long) SEND.invokeExact(descriptor, bytes, offset, length, segment, name, name.byteSize());
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long receive(long descriptor, MemorySegment bytes, MemorySegment name) {
        try {
            return (long) RECEIVE.invokeExact(descriptor, bytes, bytes.byteSize(), writable(name));
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long takeError(long descriptor, MemorySegment name) {
        try {
            return (long) TAKE_ERROR.invokeExact(descriptor, writable(name));
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static MemorySegment writable(MemorySegment name) {
        Objects.checkFromIndexSize(0, RawSocketAddress.LONGEST, name.byteSize());
        return name;
    }
}
