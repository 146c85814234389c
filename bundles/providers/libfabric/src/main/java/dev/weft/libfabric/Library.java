package dev.weft.libfabric;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.libfabric.Abi.FiInfo;
import dev.weft.libfabric.Abi.FiOps;
import dev.weft.libfabric.Abi.Fid;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The loaded libfabric: the few functions that it exports, and what all its objects have in common. */
final class Library {
    static final String FILE = "libfabric.so.1";

    private static final Logger LOG = Log.of(LibfabricBridge.NAME, Log.Subsystem.CORE);

    /** The rules that Weft asks for, which every later version keeps. */
    private static final int MAJOR = 1;

    private static final int MINOR = 17;

    private final SystemLibrary system;
    private final String version;
    private final long getInfo;
    private final long dupInfo;
    private final long freeInfo;
    private final long fabric;
    private final long strerror;
    private final long toText;

    private Library(SystemLibrary system) {
        this.system = system;
        int packed = (int) Raw.call(symbol("fi_version"), 0, 0, 0);
        system.requireVersion(packed >> Short.SIZE, (char) packed, MAJOR, MINOR);
        version = (packed >> Short.SIZE) + "." + (packed & 0xFFFF);
        getInfo = symbol("fi_getinfo");
        dupInfo = symbol("fi_dupinfo");
        freeInfo = symbol("fi_freeinfo");
        fabric = symbol("fi_fabric");
        strerror = symbol("fi_strerror");
        toText = symbol("fi_tostr_r");
    }

    static Library load(Path file) {
        Library library = new Library(SystemLibrary.load(file, SharedVariables.forLibrary(System.getenv())));
        LOG.log(Level.DEBUG, "loaded libfabric {0} from {1}", library.version, file);
        return library;
    }

    String version() {
        return version;
    }

    /** The first call of all, in which the library reads its environment and loads its providers. */
    List<String> providers() {
        long list = system.guarded(
                SharedVariables.forLibrary(System.getenv()), () -> find(null, null, Fi.PROV_ATTR_ONLY, 0));
        List<String> names = new ArrayList<>();
        for (long info = list; info != 0; info = Raw.get(info + FiInfo.NEXT)) {
            names.add(Info.providerOf(info));
        }
        free(list);
        return names;
    }

    /** For calls in which a provider may start up, and take signals that the JVM needs. */
    <T> T guarded(Supplier<T> calls) {
        return system.guarded(Map.of(), calls);
    }

    /** The list that {@code fi_getinfo} gives, which is 0 if it is empty. */
    long find(@Nullable String node, @Nullable String service, long flags, long hints) {
        try (Scratch scratch = new Scratch()) {
            long out = scratch.structure();
            int result = (int) Raw.call(
                    getInfo, MAJOR << Short.SIZE | MINOR, scratch.text(node), scratch.text(service), flags, hints, out);
            if (result != -Fi.ENODATA) {
                check(result, "fi_getinfo");
            }
            return result == 0 ? Raw.get(out) : 0;
        }
    }

    /** A copy of one {@code fi_info} or, of 0, an empty one. */
    long copy(long info) {
        long copy = Raw.call(dupInfo, info, 0, 0);
        check(copy == 0 ? -Fi.ENOMEM : 0, "fi_dupinfo");
        return copy;
    }

    void free(long infos) {
        Raw.call(freeInfo, infos, 0, 0);
    }

    long openFabric(long info) {
        return open("fi_fabric", out -> Raw.call(fabric, Raw.get(info + FiInfo.FABRIC_ATTR), out, 0));
    }

    /** Makes a call that stores a new object where it is told to. */
    long open(String call, LongUnaryOperator opener) {
        try (Scratch scratch = new Scratch()) {
            long out = scratch.structure();
            check(opener.applyAsLong(out), call);
            return Raw.get(out);
        }
    }

    /** The same for the usual form, {@code parent->ops->entry(parent, argument, &object, NULL)}. */
    long open(String call, long parent, int table, int entry, long argument) {
        return open(call, out -> Raw.call(Raw.method(parent, table, entry), parent, argument, out, 0, 0, 0));
    }

    void bind(long object, long to, long flags) {
        check(Raw.call(Raw.method(object, Fid.OPS, FiOps.BIND), object, to, flags), "fi_bind");
    }

    void enable(long object) {
        check(Raw.call(Raw.method(object, Fid.OPS, FiOps.CONTROL), object, Fi.ENABLE, 0), "fi_enable");
    }

    /** Returns whether the object, which may be 0, is gone. If not, the library may still use its memory. */
    boolean close(long object) {
        int result = object == 0 ? 0 : (int) Raw.call(Raw.method(object, Fid.OPS, FiOps.CLOSE), object, 0, 0);
        if (result != 0) {
            LOG.log(Level.WARNING, failure(result, "fi_close failed").getMessage());
        }
        return result == 0;
    }

    /** Throws if a call that returns an {@code int} has failed. */
    void check(long result, String call) {
        if ((int) result < 0) {
            throw failure((int) result, call + " failed");
        }
    }

    /** Providers disagree on the sign of an error. */
    FabricException failure(int error, String what) {
        int number = Math.abs(error);
        return new FabricException(
                codeOf(number),
                what + ": libfabric reports '" + SystemLibrary.text(Raw.call(strerror, number, 0, 0)) + "' (" + number
                        + ")");
    }

    /** The name, without {@code FI_PROTO_}, of the protocol whose number is at this address. */
    String protocolAt(long address) {
        try (Scratch scratch = new Scratch()) {
            long text = Raw.call(toText, scratch.structure(), 128, address, Fi.TYPE_PROTOCOL, 0, 0);
            return SystemLibrary.text(text).replaceFirst("^FI_PROTO_", "");
        }
    }

    /** The library cancels what a broken connection leaves. A cancel that Weft asked for is told apart before this. */
    private static ErrorCode codeOf(int error) {
        return switch (error) {
            case Fi.ENOMEM -> ErrorCode.NO_MEMORY;
            case Fi.EACCES, Fi.ENOKEY -> ErrorCode.ACCESS;
            case Fi.EINVAL -> ErrorCode.INVALID;
            case Fi.ENOSYS, Fi.EOPNOTSUPP -> ErrorCode.NOT_IMPLEMENTED;
            case Fi.ENOMSG -> ErrorCode.NO_MESSAGE;
            case Fi.EADDRINUSE -> ErrorCode.ADDRESS_IN_USE;
            case Fi.ETIMEDOUT -> ErrorCode.TIMED_OUT;
            case Fi.ETRUNC -> ErrorCode.TRUNCATED;
            case Fi.ENOENT,
                    Fi.ENETUNREACH,
                    Fi.ECONNABORTED,
                    Fi.ECONNRESET,
                    Fi.ENOTCONN,
                    Fi.ESHUTDOWN,
                    Fi.ECONNREFUSED,
                    Fi.EHOSTDOWN,
                    Fi.EHOSTUNREACH,
                    Fi.ECANCELED -> ErrorCode.PEER_UNREACHABLE;
            default -> ErrorCode.IO;
        };
    }

    private long symbol(String name) {
        return system.address(name).address();
    }
}
