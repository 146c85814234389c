/* A peer on C libfabric's tcp provider, on loopback. It echoes a tagged and an untagged message in each round.
 * usage: tcp_echo PEER_PORT waits|greets ROUNDS */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must(#call, (call))
#define POST(call) do { long status; while ((status = (call)) == -FI_EAGAIN) fi_cq_read(queue, NULL, 0); \
                        must(#call, status); } while (0)

static struct fid_cq *queue;
static struct fid_ep *endpoint;
static fi_addr_t peer;
static char buffer[8 << 20];

static void must(const char *what, long status) {
    if (status >= 0) return;
    printf("%s: %s\n", what, fi_strerror((int) -status));
    exit(1);
}

static struct fi_cq_tagged_entry next(void) {
    struct fi_cq_tagged_entry entry;
    long status;
    while ((status = fi_cq_read(queue, &entry, 1)) == -FI_EAGAIN) {}
    must("fi_cq_read", status);
    return entry;
}

static void open_endpoint(int peer_port) {
    struct fi_info *hints = fi_allocinfo(), *info;
    hints->caps = FI_MSG | FI_TAGGED;
    hints->ep_attr->type = FI_EP_RDM;
    /* Before 1.18 this protocol was the net provider's. */
    hints->fabric_attr->prov_name = strdup(fi_version() < FI_VERSION(1, 18) ? "net" : "tcp");
    MUST(fi_getinfo(FI_VERSION(1, 17), "127.0.0.1", NULL, FI_SOURCE, hints, &info));
    while (info && strcmp(info->fabric_attr->prov_name, hints->fabric_attr->prov_name)) info = info->next;
    MUST(info ? 0 : -FI_ENODATA);

    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *peers;
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_av_open(domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &peers, NULL));
    MUST(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_TAGGED}, &queue, NULL));
    MUST(fi_endpoint(domain, info, &endpoint, NULL));
    MUST(fi_ep_bind(endpoint, &peers->fid, 0));
    MUST(fi_ep_bind(endpoint, &queue->fid, FI_SEND | FI_RECV));
    MUST(fi_enable(endpoint));

    struct sockaddr_in name;
    size_t length = sizeof name;
    MUST(fi_getname(&endpoint->fid, &name, &length));
    char text[64];
    length = sizeof text;
    puts(fi_av_straddr(peers, &name, text, &length));
    fflush(stdout);
    name.sin_port = htons((uint16_t) peer_port);
    MUST(fi_av_insert(peers, &name, 1, &peer, 0, NULL));
}

static void echo(int tagged) {
    uint64_t flags = FI_REMOTE_CQ_DATA | FI_DELIVERY_COMPLETE | FI_COMPLETION;
    POST(tagged ? fi_trecv(endpoint, buffer, sizeof buffer, NULL, FI_ADDR_UNSPEC, 0, ~0ULL, NULL)
                : fi_recv(endpoint, buffer, sizeof buffer, NULL, FI_ADDR_UNSPEC, NULL));
    struct fi_cq_tagged_entry got = next();
    struct iovec body = {buffer, got.len};
    POST(tagged ? fi_tsendmsg(endpoint, &(struct fi_msg_tagged){&body, NULL, 1, peer, got.tag, 0, NULL, got.data + 1}, flags)
                : fi_sendmsg(endpoint, &(struct fi_msg){&body, NULL, 1, peer, NULL, got.data + 1}, flags));
    next();
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    open_endpoint(atoi(arguments[1]));
    if (!strcmp(arguments[2], "greets")) {
        POST(fi_tsend(endpoint, buffer, 0, NULL, peer, 5, NULL));
        next();
    }
    for (int round = atoi(arguments[3]); round > 0; round--) {
        echo(1);
        echo(0);
    }
    return 0;
}
