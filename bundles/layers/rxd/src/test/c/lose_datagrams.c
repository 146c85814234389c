/*
 * For measuring rxd under loss, as docs/rxd.md shows. Preloaded, it drops one in LOSE_ONE_IN of the datagrams that go
 * through sendmsg, each on its own. A queueing discipline would drop a UDP_SEGMENT run whole, which is far easier to mend.
 */
#define _GNU_SOURCE
#include <netinet/udp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_PIECES = 128 };

static long one_in = 100;
static _Atomic long seen, dropped;

__attribute__((constructor)) static void configure(void) {
    const char *chosen = getenv("LOSE_ONE_IN");
    if (chosen) one_in = atol(chosen);
    srand48(getpid());
}

__attribute__((destructor)) static void report(void) {
    if (seen) fprintf(stderr, "process %d dropped %ld of %ld datagrams\n", getpid(), dropped, seen);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    if (!message->msg_name || message->msg_iovlen != 1) return syscall(SYS_sendmsg, fd, message, flags);
    char *bytes = message->msg_iov->iov_base;
    size_t length = message->msg_iov->iov_len;
    uint16_t segment = (uint16_t) length;
    struct cmsghdr *control = CMSG_FIRSTHDR(message);
    if (control && control->cmsg_type == UDP_SEGMENT) memcpy(&segment, CMSG_DATA(control), sizeof segment);

    struct iovec kept[MOST_PIECES];
    size_t count = 0;
    long total = 0, lost = 0;
    int adjoins = 0;
    for (size_t at = 0; at < length; at += segment) {
        size_t size = length - at < segment ? length - at : segment;
        int keep = one_in <= 0 || lrand48() % one_in != 0;
        if (keep && adjoins) kept[count - 1].iov_len += size;
        else if (keep) kept[count++] = (struct iovec) {bytes + at, size};
        adjoins = keep;
        total++;
        lost += !keep;
    }
    seen += total;
    dropped += lost;
    struct msghdr rest = *message;
    rest.msg_iov = kept;
    rest.msg_iovlen = count;
    return count > 0 && syscall(SYS_sendmsg, fd, &rest, flags) < 0 ? -1 : (ssize_t) length;
}
