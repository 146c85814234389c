package dev.weft.libfabric;

/** libfabric's constants, without {@code FI_}. {@code AbiTest} checks each against the headers. */
final class Fi {

    // Capabilities and flags
    static final long MSG = 1L << 1;
    static final long RMA = 1L << 2;
    static final long TAGGED = 1L << 3;
    static final long ATOMIC = 1L << 4;
    static final long READ = 1L << 8;
    static final long WRITE = 1L << 9;
    static final long RECV = 1L << 10;
    static final long SEND = 1L << 11;
    static final long REMOTE_READ = 1L << 12;
    static final long REMOTE_WRITE = 1L << 13;
    static final long REMOTE_CQ_DATA = 1L << 17;
    static final long PEEK = 1L << 19;
    static final long COMPLETION = 1L << 24;
    static final long TRANSMIT_COMPLETE = 1L << 27;
    static final long DELIVERY_COMPLETE = 1L << 28;
    static final long HMEM = 1L << 47;
    static final long LOCAL_COMM = 1L << 51;
    static final long REMOTE_COMM = 1L << 52;
    static final long PROV_ATTR_ONLY = 1L << 54;
    static final long SOURCE = 1L << 57;
    static final long NAMED_RX_CTX = 1L << 58;
    static final long DIRECTED_RECV = 1L << 59;
    static final long DISCARD = 1L << 58;
    static final long CLAIM = 1L << 59;

    // Modes
    static final long CONTEXT2 = 1L << 52;
    static final long RX_CQ_DATA = 1L << 56;
    static final long MSG_PREFIX = 1L << 58;
    static final long CONTEXT = 1L << 59;

    // Orders
    static final long ORDER_SAS = 1L << 8;

    // Registration modes
    static final int MR_LOCAL = 1 << 2;
    static final int MR_VIRT_ADDR = 1 << 4;
    static final int MR_ALLOCATED = 1 << 5;
    static final int MR_PROV_KEY = 1 << 6;
    static final int MR_ENDPOINT = 1 << 9;

    // Members of enums
    static final int EP_MSG = 1;
    static final int EP_DGRAM = 2;
    static final int EP_RDM = 3;
    static final int SOCKADDR = 1;
    static final int SOCKADDR_IN = 2;
    static final int SOCKADDR_IN6 = 3;
    static final int SOCKADDR_IB = 4;
    static final int ADDR_STR = 9;
    static final int ADDR_PSMX2 = 10;
    static final int ADDR_IB_UD = 11;
    static final int ADDR_EFA = 12;
    static final int ADDR_PSMX3 = 13;
    static final int ADDR_OPX = 14;
    static final int ADDR_CXI = 15;
    static final int PROTO_SOCK_TCP = 6;
    static final int PROTO_SHM = 16;
    static final int THREAD_DOMAIN = 3;
    static final int PROGRESS_MANUAL = 2;
    static final int RM_ENABLED = 2;
    static final int AV_TABLE = 2;
    static final int CQ_FORMAT_TAGGED = 4;
    static final int WAIT_UNSPEC = 1;
    static final int ENABLE = 6;
    static final int CONNREQ = 1;
    static final int CONNECTED = 2;
    static final int SHUTDOWN = 3;
    static final int TYPE_PROTOCOL = 12;

    // Errors
    static final int ENOENT = 2;
    static final int EIO = 5;
    static final int EAGAIN = 11;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EINVAL = 22;
    static final int ENOSYS = 38;
    static final int ENOMSG = 42;
    static final int ENODATA = 61;
    static final int EOPNOTSUPP = 95;
    static final int EADDRINUSE = 98;
    static final int ENETUNREACH = 101;
    static final int ECONNABORTED = 103;
    static final int ECONNRESET = 104;
    static final int ENOTCONN = 107;
    static final int ESHUTDOWN = 108;
    static final int ETIMEDOUT = 110;
    static final int ECONNREFUSED = 111;
    static final int EHOSTDOWN = 112;
    static final int EHOSTUNREACH = 113;
    static final int ECANCELED = 125;
    static final int EAVAIL = 259;
    static final int ETRUNC = 265;
    static final int ENOKEY = 266;

    private Fi() {}
}
