/* Copies between processes. Each function that copies returns the count of bytes, or minus errno. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* As in CopyShare.java. */
enum { CLOSED, OPEN, TAKEN };

enum { SPINS_BEFORE_NAP = 1 << 20, NAP_MILLIS = 1 };

/* Fills a frame, unless its ring is no longer mapped; see LineCopy.java. */
long weft_copy(const _Atomic long *mapped, long to, const char *from, long from_offset, long length) {
    if (!atomic_load(mapped)) return -EFAULT;
    memcpy((void *) to, from + from_offset, (size_t) length);
    return length;
}

long weft_read(long pid, char *local, long offset, long remote, long length) {
    struct iovec here = {local + offset, (size_t) length}, there = {(void *) remote, (size_t) length};
    long copied = process_vm_readv((pid_t) pid, &here, 1, &there, 1, 0);
    return copied < 0 ? -errno : copied;
}

long weft_write(long pid, char *local, long offset, long remote, long length) {
    struct iovec here = {local + offset, (size_t) length}, there = {(void *) remote, (size_t) length};
    long copied = process_vm_writev((pid_t) pid, &here, 1, &there, 1, 0);
    return copied < 0 ? -errno : copied;
}

/*
 * Reads while the peer may write to another part of `local`. The JVM keeps a segment open only during a call that
 * takes it, so the share opens in this call, and the call lasts until the peer has left the share or has exited.
 */
long weft_read_sharing(long pid, char *local, long offset, long remote, long length, long pidfd, _Atomic long *share) {
    atomic_store(share, OPEN);
    long copied = weft_read(pid, local, offset, remote, length);
    long untaken = OPEN;
    atomic_compare_exchange_strong(share, &untaken, CLOSED);
    struct pollfd exited = {(int) pidfd, POLLIN, 0};
    for (long spins = 0; atomic_load(share) == TAKEN; spins++)
        if (spins > SPINS_BEFORE_NAP && poll(&exited, 1, NAP_MILLIS) > 0) break;
    return copied;
}

long weft_pidfd_open(long pid) {
    return syscall(SYS_pidfd_open, (pid_t) pid, 0);
}

long weft_close(long descriptor) {
    return close((int) descriptor);
}
