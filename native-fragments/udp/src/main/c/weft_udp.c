/* The socket calls that carry control messages, which the JDK has no way to pass. Failures return minus errno. */
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Finds the descriptor of this process's UDP socket with this name, and has it coalesce datagrams and keep errors. */
long weft_udp_adopt(const struct sockaddr *name, long name_length) {
    for (int fd = 0, most = getdtablesize(); fd < most; fd++) {
        struct sockaddr_in6 bound = {0};
        int protocol = 0, on = 1;
        socklen_t bound_length = sizeof bound, protocol_length = sizeof protocol;
        if (getsockname(fd, (struct sockaddr *) &bound, &bound_length) || bound_length != name_length
            || memcmp(&bound, name, bound_length)
            || getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &protocol_length) || protocol != IPPROTO_UDP)
            continue;
        if (setsockopt(fd, SOL_UDP, UDP_GRO, &on, sizeof on)) return -errno;
        if (name->sa_family == AF_INET) setsockopt(fd, SOL_IP, IP_RECVERR, &on, sizeof on);
        else setsockopt(fd, SOL_IPV6, IPV6_RECVERR, &on, sizeof on);
        return fd;
    }
    return -EBADF;
}

/* Sends `length` bytes as datagrams of `segment` bytes, of which the last may be shorter. */
long weft_udp_send(long fd, char *bytes, long offset, long length, long segment, void *name, long name_length) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(uint16_t))] = {0};
    struct iovec data = {bytes + offset, (size_t) length};
    struct msghdr message = {.msg_name = name, .msg_namelen = (socklen_t) name_length, .msg_iov = &data, .msg_iovlen = 1};
    if (segment < length) {
        uint16_t size = (uint16_t) segment;
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        *header = (struct cmsghdr) {.cmsg_len = CMSG_LEN(sizeof size), .cmsg_level = SOL_UDP, .cmsg_type = UDP_SEGMENT};
        memcpy(CMSG_DATA(header), &size, sizeof size);
    }
    long sent = sendmsg((int) fd, &message, MSG_DONTWAIT);
    return sent < 0 ? -errno : sent;
}

/* Returns the count of bytes and, in the upper half, the size of each datagram if there are several. */
long weft_udp_receive(long fd, char *bytes, long capacity, struct sockaddr_in6 *name) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct iovec data = {bytes, (size_t) capacity};
    struct msghdr message = {.msg_name = name, .msg_namelen = sizeof *name, .msg_iov = &data, .msg_iovlen = 1,
                             .msg_control = control, .msg_controllen = sizeof control};
    long received = recvmsg((int) fd, &message, MSG_DONTWAIT);
    if (received < 0) return -errno;
    int segment = 0;
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_level == SOL_UDP && header->cmsg_type == UDP_GRO)
        memcpy(&segment, CMSG_DATA(header), sizeof segment);
    return received | (long) segment << 32;
}

/* Takes the oldest report of an undelivered datagram: returns its errno, and gives where it was going. */
long weft_udp_take_error(long fd, struct sockaddr_in6 *name) {
    _Alignas(struct cmsghdr) char control[256];
    struct msghdr message = {.msg_name = name, .msg_namelen = sizeof *name, .msg_control = control,
                             .msg_controllen = sizeof control};
    if (recvmsg((int) fd, &message, MSG_ERRQUEUE | MSG_DONTWAIT) < 0) return -errno;
    uint32_t error = 0; /* the first field of sock_extended_err */
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header) memcpy(&error, CMSG_DATA(header), sizeof error);
    return error;
}
