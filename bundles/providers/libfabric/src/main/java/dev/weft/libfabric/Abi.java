package dev.weft.libfabric;

/**
 * The offsets of the fields of libfabric's structures on 64-bit Linux, under C's names. Versions only add fields at the
 * end. {@code AbiTest} checks each against the headers.
 */
final class Abi {
    private Abi() {}

    interface FiInfo {
        int NEXT = 0;
        int CAPS = 8;
        int MODE = 16;
        int ADDR_FORMAT = 24;
        int SRC_ADDRLEN = 32;
        int DEST_ADDRLEN = 40;
        int SRC_ADDR = 48;
        int DEST_ADDR = 56;
        int HANDLE = 64;
        int TX_ATTR = 72;
        int RX_ATTR = 80;
        int EP_ATTR = 88;
        int DOMAIN_ATTR = 96;
        int FABRIC_ATTR = 104;
    }

    interface FiTxAttr {
        int MODE = 8;
        int MSG_ORDER = 24;
        int INJECT_SIZE = 40;
        int SIZE = 48;
    }

    interface FiRxAttr {
        int MODE = 8;
        int MSG_ORDER = 24;
        int SIZE = 48;
    }

    interface FiEpAttr {
        int TYPE = 0;
        int PROTOCOL = 4;
        int PROTOCOL_VERSION = 8;
        int MAX_MSG_SIZE = 16;
        int MSG_PREFIX_SIZE = 24;
        int MEM_TAG_FORMAT = 56;
        int TX_CTX_CNT = 64;
        int RX_CTX_CNT = 72;
    }

    interface FiDomainAttr {
        int NAME = 8;
        int THREADING = 16;
        int DATA_PROGRESS = 24;
        int RESOURCE_MGMT = 28;
        int AV_TYPE = 32;
        int MR_MODE = 36;
        int MR_KEY_SIZE = 40;
        int CQ_DATA_SIZE = 48;
        int MAX_EP_TX_CTX = 88;
        int MAX_EP_RX_CTX = 96;
    }

    interface FiFabricAttr {
        int NAME = 8;
        int PROV_NAME = 16;
    }

    interface Fid {
        int OPS = 16;
    }

    interface FiOps {
        int CLOSE = 8;
        int BIND = 16;
        int CONTROL = 24;
    }

    interface FidFabric {
        int OPS = 24;
    }

    interface FiOpsFabric {
        int DOMAIN = 8;
        int PASSIVE_EP = 16;
        int EQ_OPEN = 24;
    }

    interface FidDomain {
        int OPS = 24;
        int MR = 32;
    }

    interface FiOpsDomain {
        int AV_OPEN = 8;
        int CQ_OPEN = 16;
        int ENDPOINT = 24;
        int SCALABLE_EP = 32;
    }

    interface FiOpsMr {
        int REG = 8;
    }

    interface FidMr {
        int MEM_DESC = 24;
        int KEY = 32;
    }

    interface FiAvAttr {
        int TYPE = 0;
        int RX_CTX_BITS = 4;
    }

    interface FidAv {
        int OPS = 24;
    }

    interface FiOpsAv {
        int INSERT = 8;
    }

    interface FidEp {
        int OPS = 24;
        int CM = 32;
        int MSG = 40;
        int RMA = 48;
        int TAGGED = 56;
        int ATOMIC = 64;
    }

    interface FidPep {
        int CM = 32;
    }

    interface FiOpsEp {
        int CANCEL = 8;
        int TX_CTX = 32;
        int RX_CTX = 40;
    }

    interface FiOpsCm {
        int GETNAME = 16;
        int CONNECT = 32;
        int LISTEN = 40;
        int ACCEPT = 48;
        int REJECT = 56;
        int SHUTDOWN = 64;
    }

    interface FiOpsMsg {
        int RECVV = 16;
        int SENDMSG = 48;
        int INJECT = 56;
        int INJECTDATA = 72;
    }

    interface FiOpsTagged {
        int RECVV = 16;
        int RECVMSG = 24;
        int SENDMSG = 48;
        int INJECT = 56;
        int INJECTDATA = 72;
    }

    interface FiOpsRma {
        int READMSG = 24;
        int WRITEMSG = 48;
    }

    interface FiOpsAtomic {
        int WRITEMSG = 24;
        int READWRITEMSG = 56;
        int COMPWRITEMSG = 80;
        int WRITEVALID = 88;
        int READWRITEVALID = 96;
        int COMPWRITEVALID = 104;
    }

    interface Iovec {
        int IOV_BASE = 0;
        int IOV_LEN = 8;
        int SIZEOF = 16;
    }

    interface FiIoc {
        int ADDR = 0;
        int COUNT = 8;
    }

    interface FiRmaIov {
        int ADDR = 0;
        int LEN = 8;
        int KEY = 16;
    }

    interface FiRmaIoc {
        int ADDR = 0;
        int COUNT = 8;
        int KEY = 16;
    }

    interface FiMsg {
        int MSG_IOV = 0;
        int DESC = 8;
        int IOV_COUNT = 16;
        int ADDR = 24;
        int CONTEXT = 32;
        int DATA = 40;
    }

    interface FiMsgTagged {
        int MSG_IOV = 0;
        int DESC = 8;
        int IOV_COUNT = 16;
        int ADDR = 24;
        int TAG = 32;
        int IGNORE = 40;
        int CONTEXT = 48;
        int DATA = 56;
    }

    interface FiMsgRma {
        int MSG_IOV = 0;
        int DESC = 8;
        int IOV_COUNT = 16;
        int ADDR = 24;
        int RMA_IOV = 32;
        int RMA_IOV_COUNT = 40;
        int CONTEXT = 48;
        int DATA = 56;
    }

    interface FiMsgAtomic {
        int MSG_IOV = 0;
        int DESC = 8;
        int IOV_COUNT = 16;
        int ADDR = 24;
        int RMA_IOV = 32;
        int RMA_IOV_COUNT = 40;
        int DATATYPE = 48;
        int OP = 52;
        int CONTEXT = 56;
        int DATA = 64;
    }

    interface FiContext2 {
        int SIZEOF = 64;
    }

    interface FiCqAttr {
        int SIZE = 0;
        int FORMAT = 16;
    }

    interface FidCq {
        int OPS = 24;
    }

    interface FiOpsCq {
        int READ = 8;
        int READFROM = 16;
        int READERR = 24;
    }

    interface FiCqTaggedEntry {
        int OP_CONTEXT = 0;
        int FLAGS = 8;
        int LEN = 16;
        int DATA = 32;
        int TAG = 40;
        int SIZEOF = 48;
    }

    interface FiCqErrEntry {
        int OP_CONTEXT = 0;
        int FLAGS = 8;
        int LEN = 16;
        int DATA = 32;
        int TAG = 40;
        int OLEN = 48;
        int ERR = 56;
    }

    interface FiEqAttr {
        int WAIT_OBJ = 16;
    }

    interface FidEq {
        int OPS = 24;
    }

    interface FiOpsEq {
        int READ = 8;
        int READERR = 16;
    }

    interface FiEqCmEntry {
        int INFO = 8;
        int DATA = 16;
    }

    interface FiEqErrEntry {
        int ERR = 24;
        int ERR_DATA = 32;
        int ERR_DATA_SIZE = 40;
    }
}
