/* An endpoint of C libfabric on loopback, which a test drives line by line.
 *
 * usage: fabric_peer PROVIDER msg|rdm FILE [tagged] [atomic] [virtual]
 *
 * FILE is mapped and registered, so the test fills and inspects this side's memory directly. The first line printed is
 * "PORT KEY ADDRESS". Each completion is then "done FLAGS LENGTH TAG DATA" or "failed REASON". The commands, whose
 * numbers are decimal and whose AT is an offset into FILE:
 *
 *   meet PORT | accept                                                  answered by "ready"
 *   recv|trecv AT LENGTH TAG
 *   send|tsend AT LENGTH FLAGS DATA TAG
 *   write|read AT LENGTH FLAGS DATA KEY (ADDRESS LENGTH)...
 *   atomic|fetch|compare AT COUNT FLAGS OP TYPE COMPARED_AT RESULT_AT KEY (ADDRESS COUNT)...
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MUST(call) must(#call, (call))
#define IS(word) (strcmp(verb, word) == 0)

enum { MOST_SEGMENTS = 4, MOST_NUMBERS = 8 + 2 * MOST_SEGMENTS, PATIENCE_MS = 30000, KEY = 0xC0FFEE };

static struct fi_info *info;
static struct fid_fabric *fabric;
static struct fid_domain *domain;
static struct fid_eq *events;
static struct fid_av *peers;
static struct fid_cq *queue;
static struct fid_ep *endpoint;
static fi_addr_t peer;
static char *memory;

static void must(const char *what, long status) {
    if (status >= 0) return;
    printf("%s: %s\n", what, fi_strerror((int) -status));
    exit(1);
}

static int has(char **words, const char *word) {
    while (*words && strcmp(*words, word)) words++;
    return *words != NULL;
}

static void discover(const char *provider, int connected, char **options) {
    struct fi_info *hints = fi_allocinfo();
    hints->caps = FI_MSG | FI_RMA | (has(options, "tagged") ? FI_TAGGED : 0) | (has(options, "atomic") ? FI_ATOMIC : 0);
    hints->ep_attr->type = connected ? FI_EP_MSG : FI_EP_RDM;
    hints->domain_attr->mr_mode = has(options, "virtual") ? FI_MR_BASIC : 0;
    hints->fabric_attr->prov_name = strdup(provider);
    MUST(fi_getinfo(FI_VERSION(1, 17), "127.0.0.1", NULL, FI_SOURCE, hints, &info));
    while (info && strcmp(info->fabric_attr->prov_name, provider)) info = info->next;
    MUST(info ? 0 : -FI_ENODATA);
}

static void open_endpoint(struct fi_info *from) {
    MUST(fi_endpoint(domain, from, &endpoint, NULL));
    MUST(fi_ep_bind(endpoint, peers ? &peers->fid : &events->fid, 0));
    MUST(fi_ep_bind(endpoint, &queue->fid, FI_SEND | FI_RECV));
    MUST(fi_enable(endpoint));
}

/* Returns the port on which this side can be reached. */
static int start(int connected) {
    struct fid *named;
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_TAGGED}, &queue, NULL));
    if (connected) {
        struct fid_pep *listener;
        MUST(fi_eq_open(fabric, &(struct fi_eq_attr){.wait_obj = FI_WAIT_UNSPEC}, &events, NULL));
        MUST(fi_passive_ep(fabric, info, &listener, NULL));
        MUST(fi_pep_bind(listener, &events->fid, 0));
        MUST(fi_listen(listener));
        named = &listener->fid;
    } else {
        MUST(fi_av_open(domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &peers, NULL));
        open_endpoint(info);
        named = &endpoint->fid;
    }
    struct sockaddr_in name;
    MUST(fi_getname(named, &name, &(size_t){sizeof name}));
    return ntohs(name.sin_port);
}

static struct fid_mr *expose(const char *path) {
    int file = open(path, O_RDWR);
    size_t size = (size_t) lseek(file, 0, SEEK_END);
    memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    MUST(memory == MAP_FAILED ? -errno : 0);
    struct fid_mr *region;
    MUST(fi_mr_reg(domain, memory, size, FI_REMOTE_READ | FI_REMOTE_WRITE, 0, KEY, 0, &region, NULL));
    return region;
}

static struct fi_info *await_event(uint32_t expected) {
    struct fi_eq_cm_entry entry;
    uint32_t event;
    MUST(fi_eq_sread(events, &event, &entry, sizeof entry, PATIENCE_MS, 0));
    MUST(event == expected ? 0 : -FI_EOTHER);
    return entry.info;
}

static void meet(uint64_t port) {
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons((uint16_t) port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (peers) {
        MUST(fi_av_insert(peers, &name, 1, &peer, 0, NULL));
        return;
    }
    open_endpoint(info);
    MUST(fi_connect(endpoint, &name, NULL, 0));
    await_event(FI_CONNECTED);
}

static void accept_one(void) {
    open_endpoint(await_event(FI_CONNREQ));
    MUST(fi_accept(endpoint, NULL, 0));
    await_event(FI_CONNECTED);
}

static void report_completions(void) {
    struct fi_cq_tagged_entry done = {0};
    long status = fi_cq_read(queue, &done, 1);
    if (status == 1) {
        printf("done %" PRIu64 " %zu %" PRIu64 " %" PRIu64 "\n", done.flags, done.len, done.tag, done.data);
    } else if (status == -FI_EAVAIL) {
        struct fi_cq_err_entry failure = {0};
        MUST(fi_cq_readerr(queue, &failure, 0));
        printf("failed %s\n", fi_strerror(failure.err));
    } else if (status != -FI_EAGAIN) {
        must("fi_cq_read", status);
    }
}

static long post_rma(const char *verb, const uint64_t *n, size_t count) {
    struct fi_rma_iov remote[MOST_SEGMENTS];
    size_t segments = (count - 5) / 2;
    for (size_t i = 0; i < segments; i++) remote[i] = (struct fi_rma_iov){n[5 + 2 * i], n[6 + 2 * i], n[4]};
    struct fi_msg_rma call = {&(struct iovec){memory + n[0], n[1]}, NULL, 1, peer, remote, segments, NULL, n[3]};
    return (IS("write") ? fi_writemsg : fi_readmsg)(endpoint, &call, n[2] | FI_COMPLETION);
}

static long post_atomic(const char *verb, const uint64_t *n, size_t count) {
    struct fi_rma_ioc remote[MOST_SEGMENTS];
    size_t segments = (count - 8) / 2;
    for (size_t i = 0; i < segments; i++) remote[i] = (struct fi_rma_ioc){n[8 + 2 * i], n[9 + 2 * i], n[7]};
    struct fi_ioc operands = {memory + n[0], n[1]}, compared = {memory + n[5], n[1]}, results = {memory + n[6], n[1]};
    struct fi_msg_atomic call = {&operands, NULL, 1, peer, remote, segments, n[4], n[3], NULL, 0};
    uint64_t flags = n[2] | FI_COMPLETION;
    if (IS("atomic")) return fi_atomicmsg(endpoint, &call, flags);
    if (IS("fetch")) return fi_fetch_atomicmsg(endpoint, &call, &results, NULL, 1, flags);
    return fi_compare_atomicmsg(endpoint, &call, &compared, NULL, 1, &results, NULL, 1, flags);
}

static long post(const char *verb, const uint64_t *n, size_t count) {
    struct iovec body = {memory + n[0], n[1]};
    uint64_t flags = n[2] | FI_COMPLETION;
    if (IS("recv")) return fi_recv(endpoint, body.iov_base, body.iov_len, NULL, FI_ADDR_UNSPEC, NULL);
    if (IS("trecv")) return fi_trecv(endpoint, body.iov_base, body.iov_len, NULL, FI_ADDR_UNSPEC, n[2], 0, NULL);
    if (IS("send")) return fi_sendmsg(endpoint, &(struct fi_msg){&body, NULL, 1, peer, NULL, n[3]}, flags);
    if (IS("tsend")) return fi_tsendmsg(endpoint, &(struct fi_msg_tagged){&body, NULL, 1, peer, n[4], 0, NULL, n[3]}, flags);
    if ((IS("write") || IS("read")) && count > 5 && count <= 5 + 2 * MOST_SEGMENTS) return post_rma(verb, n, count);
    if ((IS("atomic") || IS("fetch") || IS("compare")) && count > 8) return post_atomic(verb, n, count);
    return -FI_EINVAL;
}

static void obey(char *line) {
    const char *verb = strsep(&line, " \n");
    uint64_t numbers[MOST_NUMBERS] = {0};
    size_t count = 0;
    for (int used; line && count < MOST_NUMBERS && sscanf(line, "%" SCNu64 "%n", &numbers[count], &used) == 1; count++) {
        line += used;
    }
    if (IS("meet") || IS("accept")) {
        if (IS("meet")) meet(numbers[0]);
        else accept_one();
        puts("ready");
        return;
    }
    long status;
    while ((status = post(verb, numbers, count)) == -FI_EAGAIN) report_completions();
    must(verb, status);
}

int main(int count, char **arguments) {
    if (count < 4) {
        puts("usage: fabric_peer PROVIDER msg|rdm FILE [tagged] [atomic] [virtual]");
        return 2;
    }
    setvbuf(stdin, NULL, _IONBF, 0); /* so that polling it tells whether a command waits */
    setvbuf(stdout, NULL, _IOLBF, 0);
    int connected = strcmp(arguments[2], "msg") == 0;
    discover(arguments[1], connected, arguments + 4);
    int port = start(connected);
    uint64_t key = fi_mr_key(expose(arguments[3]));
    printf("%d %" PRIu64 " %" PRIuPTR "\n", port, key, has(arguments + 4, "virtual") ? (uintptr_t) memory : 0);

    /* C makes progress only while its queue is read. */
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    for (char line[512];; report_completions()) {
        if (ppoll(&input, 1, &(struct timespec){.tv_nsec = 20000}, NULL) <= 0) continue;
        if (!fgets(line, sizeof line, stdin)) return 0;
        obey(line);
    }
}
