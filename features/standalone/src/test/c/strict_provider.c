/* A provider for C libfabric that makes every demand of hardware, and ends the process when one is not met. It carries
 * reliable datagrams between the endpoints of one process, and moves them only while a queue is read.
 *
 * It has 64 bits of tag and data. With STRICT_NARROW in the environment it has 48 and 32, and a few atomics. */
#define _GNU_SOURCE
#include <pthread.h>
#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <rdma/providers/fi_prov.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODES (FI_CONTEXT2 | FI_MSG_PREFIX)
#define REGISTRATION (FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT)
#define CAPS (FI_MSG | FI_TAGGED | FI_RMA | FI_SEND | FI_RECV | FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE \
              | FI_SOURCE | FI_DIRECTED_RECV | FI_NAMED_RX_CTX | FI_LOCAL_COMM)
enum { PREFIX = 24, TRANSMITS = 16, RECEIVES = 1024, CONTEXTS = 4, MOST = 1 << 16, SCRIBBLE = 0xA5 };

struct domain { struct fid_domain fid; int inside, children; };
struct region { struct fid_mr fid; struct domain *domain; struct region *next; struct endpoint *owner;
                char *start; size_t length; uint64_t access; int enabled; };
struct vector { struct fid_av fid; struct domain *domain; size_t count, context_bits; uint64_t names[1024]; };
struct op { struct op *next; struct fi_cq_err_entry entry; char *bytes; uint64_t peer, ignore, address, key, *compared, *result;
            void *descriptor; fi_addr_t source; };
struct queue { struct fid_cq fid; struct domain *domain; struct endpoint *endpoint; struct op *done; };
/* The contexts of a scalable one have the names from its own on, and send under that. */
struct endpoint { struct fid_ep fid; struct domain *domain; struct vector *vector; struct queue *queue; uint64_t name, source;
                  struct op *sending, *posted, *held; int regions, transmits, holding; size_t contexts; struct endpoint *next; };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct endpoint *endpoints[MOST], *enabled;
static struct region *regions;
static uint64_t names;

static void demand(int met, const char *what) {
    if (met) return;
    printf("VIOLATION: %s\n", what);
    fflush(stdout);
    _Exit(70);
}

static struct domain *enter(struct domain *domain) {
    demand(!__atomic_fetch_add(&domain->inside, 1, __ATOMIC_SEQ_CST), "one thread at a time in a domain");
    pthread_mutex_lock(&lock);
    return domain;
}

static void leave(struct domain **domain) {
    pthread_mutex_unlock(&lock);
    __atomic_fetch_sub(&(*domain)->inside, 1, __ATOMIC_SEQ_CST);
}

#define INSIDE(of) struct domain *inside __attribute__((cleanup(leave), unused)) = enter(of)

static void append(struct op **list, struct op *op) {
    while (*list) list = &(*list)->next;
    op->next = NULL;
    *list = op;
}

static struct op *unlink_op(struct op **at) { struct op *op = *at; *at = op->next; return op; }

static void drop(struct op **list, int owns_bytes) {
    while (*list) { struct op *op = unlink_op(list); if (owns_bytes) free(op->bytes); free(op); }
}

/* Regions */

static int covers(struct region *region, const void *bytes, size_t length, uint64_t access) {
    size_t offset = (uintptr_t) bytes - (uintptr_t) region->start;
    return region->enabled && (region->access & access) == access && offset <= region->length && length <= region->length - offset;
}

static void check_local(struct endpoint *endpoint, void *descriptor, const void *bytes, size_t length, uint64_t access) {
    struct region *region = regions;
    while (region && region != descriptor) region = region->next;
    demand(region && region->owner == endpoint && covers(region, bytes, length, access), "a local buffer is registered with its endpoint");
}

static int region_close(struct fid *fid) {
    struct region *region = (void *) fid, **at = &regions;
    INSIDE(region->domain);
    while (*at != region) at = &(*at)->next;
    *at = region->next;
    if (region->owner) region->owner->regions--;
    region->domain->children--;
    free(region);
    return 0;
}

static int region_bind(struct fid *fid, struct fid *to, uint64_t flags) {
    demand(to->fclass == FI_CLASS_EP, "a region is bound to an endpoint");
    (((struct region *) fid)->owner = (void *) to)->regions++;
    return 0;
}

static int region_control(struct fid *fid, int command, void *argument) {
    struct region *region = (void *) fid;
    demand(command == FI_ENABLE && region->owner, "a region is bound before it is enabled");
    region->enabled = 1;
    region->fid.key = (uint64_t) mrand48() << 32 ^ (uint32_t) mrand48(); /* known only now, as with cxi */
    return 0;
}

static struct fi_ops region_ops = {sizeof region_ops, region_close, region_bind, region_control};

static int region_open(struct fid *fid, const void *bytes, size_t length, uint64_t access, uint64_t offset, uint64_t key,
                       uint64_t flags, struct fid_mr **out, void *context) {
    INSIDE((void *) fid);
    struct region *region = malloc(sizeof *region);
    *region = (struct region) {{{FI_CLASS_MR, context, &region_ops}, region, FI_KEY_NOTAVAIL}, inside, regions, NULL, (char *) bytes, length, access};
    inside->children++;
    *out = &(regions = region)->fid;
    return 0;
}

/* Moving */

static fi_addr_t index_of(struct endpoint *endpoint, uint64_t name) {
    for (size_t i = 0; i < endpoint->vector->count; i++) if (endpoint->vector->names[i] == name) return i;
    return FI_ADDR_NOTAVAIL;
}

static void finish(struct endpoint *endpoint, struct op *op, int error) {
    for (size_t i = 0; op->entry.op_context && i < sizeof(struct fi_context2); i++)
        demand(((unsigned char *) op->entry.op_context)[i] == SCRIBBLE, "a context is left alone until its operation ends");
    if (op->entry.op_context) memset(op->entry.op_context, 0, sizeof(struct fi_context2));
    op->entry.err = error;
    append(&endpoint->queue->done, op);
}

static int matches(struct op *receive, struct op *message) {
    return !((receive->entry.flags ^ message->entry.flags) & FI_TAGGED) && !message->entry.op_context
           && !((receive->entry.tag ^ message->entry.tag) & ~receive->ignore) && (!receive->peer || receive->peer == message->peer);
}

static void describe(struct endpoint *endpoint, struct op *receive, struct op *message) {
    receive->entry.flags |= message->entry.flags & FI_REMOTE_CQ_DATA;
    receive->entry.tag = message->entry.tag;
    receive->entry.data = message->entry.data;
    receive->entry.len = message->entry.len;
    receive->source = index_of(endpoint, message->peer);
}

static void deliver(struct endpoint *endpoint, struct op *receive, struct op *message) {
    size_t room = receive->entry.len;
    check_local(endpoint, receive->descriptor, receive->bytes, room, FI_RECV);
    describe(endpoint, receive, message);
    if (receive->entry.len > room) receive->entry.olen = receive->entry.len - room, receive->entry.len = room;
    memcpy(receive->bytes, message->bytes, receive->entry.len);
    finish(endpoint, receive, receive->entry.olen ? FI_ETRUNC : 0);
    free(message->bytes);
    free(message);
}

static int carry_message(struct endpoint *from, struct endpoint *to, struct op *send) {
    struct op *message = calloc(1, sizeof *message), **at = &to->posted;
    memset(send->bytes, SCRIBBLE, PREFIX);
    *message = (struct op) {.entry = send->entry, .bytes = memcpy(malloc(send->entry.len), send->bytes, send->entry.len), .peer = from->source};
    message->entry.op_context = NULL;
    while (*at && !matches(*at, message)) at = &(*at)->next;
    if (*at) deliver(to, unlink_op(at), message);
    else append(&to->held, message), to->holding++;
    return 0;
}

static int carry_access(struct endpoint *from, struct endpoint *to, struct op *op) {
    uint64_t flags = op->entry.flags, *word = (void *) op->address;
    struct region *region = regions;
    while (region && region->fid.key != op->key) region = region->next;
    if (!region || region->owner != to || !covers(region, word, op->entry.len, flags & FI_READ ? FI_REMOTE_READ : FI_REMOTE_WRITE))
        return FI_EACCES;
    if (flags & FI_ATOMIC) {
        if (op->result) *op->result = *word;
        if (!op->compared) *word += *(uint64_t *) op->bytes;
        else if (*op->compared == *word) *word = *(uint64_t *) op->bytes;
    } else if (flags & FI_READ) memcpy(op->bytes, word, op->entry.len);
    else memcpy(word, op->bytes, op->entry.len);
    if (flags & FI_REMOTE_CQ_DATA) {
        struct op *notice = calloc(1, sizeof *notice);
        notice->entry = (struct fi_cq_err_entry) {NULL, FI_RMA | FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA, op->entry.len, NULL, op->entry.data};
        notice->source = index_of(to, from->source);
        finish(to, notice, 0);
    }
    return 0;
}

/* An operation moves when its target polls, or fails when its sender does. */
static void progress(struct endpoint *polled) {
    for (struct endpoint *from = enabled; from; from = from->next) {
        for (struct op **at = &from->sending; *at;) {
            struct endpoint *to = endpoints[(*at)->peer];
            if ((to ? to : from) != polled || (to && to->holding == RECEIVES)) { at = &(*at)->next; continue; }
            struct op *op = unlink_op(at);
            struct region *region = regions;
            while (region && region != op->descriptor) region = region->next;
            if (!region) { append(&from->queue->done, op); op->entry.err = FI_EFAULT; continue; } /* its endpoint is closing */
            finish(from, op, !to ? FI_EHOSTUNREACH : op->entry.flags & FI_SEND ? carry_message(from, to, op) : carry_access(from, to, op));
        }
    }
}

/* Posting */

static struct op *begin(struct endpoint *endpoint, void *bytes, size_t length, void *descriptor, fi_addr_t peer, void *context, uint64_t flags) {
    demand(context != NULL, "an operation has a context");
    demand(length >= PREFIX || !(flags & (FI_SEND | FI_RECV)), "a message has room for the prefix");
    size_t bits = peer == FI_ADDR_UNSPEC ? 0 : endpoint->vector->context_bits, index = bits ? peer >> (64 - bits) : 0;
    peer &= ~0ULL >> bits;
    demand(index < CONTEXTS, "a context is one that an endpoint can have");
    demand(peer < endpoint->vector->count || (peer == FI_ADDR_UNSPEC && flags & FI_RECV), "a peer is in the vector");
    check_local(endpoint, descriptor, bytes, length, flags & (FI_SEND | FI_RECV | FI_READ | FI_WRITE));
    memset(context, SCRIBBLE, sizeof(struct fi_context2));
    struct op *op = malloc(sizeof *op);
    *op = (struct op) {.entry = {context, flags, length}, .bytes = bytes, .descriptor = descriptor,
                       .peer = peer == FI_ADDR_UNSPEC ? 0 : endpoint->vector->names[peer] + index};
    return op;
}

static ssize_t transmit(struct fid_ep *fid, const struct iovec *local, void **descriptor, fi_addr_t peer, void *context, uint64_t flags, struct op more) {
    struct endpoint *endpoint = (void *) fid;
    INSIDE(endpoint->domain);
    demand(endpoint->transmits < TRANSMITS, "no more is started than the queue holds");
    if (random() % 8 == 0) return -FI_EAGAIN;
    struct op *op = begin(endpoint, local->iov_base, local->iov_len, *descriptor, peer, context, flags);
    if (more.result) check_local(endpoint, more.descriptor, more.result, 8, FI_READ);
    op->entry.tag = more.entry.tag, op->entry.data = more.entry.data;
    op->address = more.address, op->key = more.key, op->compared = more.compared, op->result = more.result;
    endpoint->transmits++;
    append(&endpoint->sending, op);
    return 0;
}

static ssize_t post(struct fid_ep *fid, const struct fi_msg_tagged *m, uint64_t flags) {
    struct endpoint *endpoint = (void *) fid;
    INSIDE(endpoint->domain);
    demand(m->iov_count == 1, "a receive has one buffer");
    struct op *op = begin(endpoint, m->msg_iov->iov_base, m->msg_iov->iov_len, *m->desc, m->addr, m->context, FI_RECV | (flags & FI_TAGGED));
    struct op **at = &endpoint->held;
    op->entry.tag = m->tag, op->ignore = m->ignore;
    while (*at && !((flags & (FI_PEEK | FI_CLAIM)) == FI_CLAIM ? (*at)->entry.op_context == m->context : matches(op, *at))) at = &(*at)->next;
    if (*at && flags & (FI_PEEK | FI_DISCARD)) {
        describe(endpoint, op, *at);
        (*at)->entry.op_context = flags & FI_CLAIM ? m->context : NULL;
        if (flags & FI_DISCARD) { free((*at)->bytes); free(unlink_op(at)); endpoint->holding--; }
        finish(endpoint, op, 0);
    } else if (*at) deliver(endpoint, op, unlink_op(at)), endpoint->holding--;
    else if (flags & FI_PEEK) finish(endpoint, op, FI_ENOMSG);
    else append(&endpoint->posted, op);
    return 0;
}

static ssize_t tagged_post(struct fid_ep *fid, const struct fi_msg_tagged *m, uint64_t flags) { return post(fid, m, flags | FI_TAGGED); }

static ssize_t tagged_receive(struct fid_ep *fid, const struct iovec *local, void **descriptor, size_t count, fi_addr_t peer, uint64_t tag,
                              uint64_t ignore, void *context) {
    return post(fid, &(struct fi_msg_tagged) {local, descriptor, count, peer, tag, ignore, context}, FI_TAGGED);
}

static ssize_t plain_receive(struct fid_ep *fid, const struct iovec *local, void **descriptor, size_t count, fi_addr_t peer, void *context) {
    return post(fid, &(struct fi_msg_tagged) {local, descriptor, count, peer, 0, 0, context}, 0);
}

static ssize_t tagged_send(struct fid_ep *fid, const struct fi_msg_tagged *m, uint64_t flags) {
    return transmit(fid, m->msg_iov, m->desc, m->addr, m->context, FI_SEND | FI_TAGGED | flags, (struct op) {.entry = {.data = m->data, .tag = m->tag}});
}

static ssize_t plain_send(struct fid_ep *fid, const struct fi_msg *m, uint64_t flags) {
    return transmit(fid, m->msg_iov, m->desc, m->addr, m->context, FI_SEND | flags, (struct op) {.entry.data = m->data});
}

static ssize_t reach(struct fid_ep *fid, const struct fi_msg_rma *m, uint64_t flags) {
    return transmit(fid, m->msg_iov, m->desc, m->addr, m->context, FI_RMA | flags, (struct op) {.entry.data = m->data, .address = m->rma_iov->addr, .key = m->rma_iov->key});
}

static ssize_t read_remote(struct fid_ep *fid, const struct fi_msg_rma *m, uint64_t flags) { return reach(fid, m, flags | FI_READ); }
static ssize_t write_remote(struct fid_ep *fid, const struct fi_msg_rma *m, uint64_t flags) { return reach(fid, m, flags | FI_WRITE); }

static int atomic_valid(struct fid_ep *fid, enum fi_datatype type, enum fi_op op, size_t *count) {
    *count = 1;
    return type == FI_UINT64 && (op == FI_SUM || op == FI_CSWAP) ? 0 : -FI_EOPNOTSUPP;
}

static ssize_t atomic_compare(struct fid_ep *fid, const struct fi_msg_atomic *m, const struct fi_ioc *compared, void **compared_descriptor,
                              size_t compares, struct fi_ioc *result, void **descriptor, size_t results, uint64_t flags) {
    size_t most;
    demand(!atomic_valid(fid, m->datatype, m->op, &most) && m->msg_iov->count == most, "an atomic is one that is valid");
    return transmit(fid, &(struct iovec) {m->msg_iov->addr, 8}, m->desc, m->addr, m->context, FI_ATOMIC | (results ? FI_READ : FI_WRITE),
                    (struct op) {.address = m->rma_iov->addr, .key = m->rma_iov->key, .compared = compares ? compared->addr : NULL,
                                 .result = results ? result->addr : NULL, .descriptor = results ? *descriptor : NULL});
}

static ssize_t atomic_fetch(struct fid_ep *fid, const struct fi_msg_atomic *m, struct fi_ioc *result, void **descriptor, size_t results, uint64_t flags) {
    return atomic_compare(fid, m, NULL, NULL, 0, result, descriptor, results, flags);
}

static ssize_t atomic_write(struct fid_ep *fid, const struct fi_msg_atomic *m, uint64_t flags) { return atomic_fetch(fid, m, NULL, NULL, 0, flags); }

static ssize_t cancel(struct fid *fid, void *context) {
    struct endpoint *endpoint = (void *) fid;
    INSIDE(endpoint->domain);
    struct op **at = &endpoint->posted;
    while (*at && (*at)->entry.op_context != context) at = &(*at)->next;
    if (*at) finish(endpoint, unlink_op(at), FI_ECANCELED);
    return 0;
}

/* Queues and vectors */

static struct op *take_done(struct queue *queue) {
    queue->endpoint->transmits -= !(queue->done->entry.flags & (FI_RECV | FI_REMOTE_WRITE));
    return unlink_op(&queue->done);
}

static ssize_t queue_read_from(struct fid_cq *fid, void *entries, size_t most, fi_addr_t *sources) {
    struct queue *queue = (void *) fid;
    INSIDE(queue->domain);
    progress(queue->endpoint);
    size_t count = 0;
    for (; count < most && queue->done && !queue->done->entry.err; count++) {
        struct op *op = take_done(queue);
        memcpy((struct fi_cq_tagged_entry *) entries + count, &op->entry, sizeof(struct fi_cq_tagged_entry));
        if (sources) sources[count] = op->source;
        free(op);
    }
    return count ? (ssize_t) count : queue->done ? -FI_EAVAIL : -FI_EAGAIN;
}

static ssize_t queue_read(struct fid_cq *fid, void *entries, size_t most) { return queue_read_from(fid, entries, most, NULL); }

static ssize_t queue_read_error(struct fid_cq *fid, struct fi_cq_err_entry *entry, uint64_t flags) {
    INSIDE(((struct queue *) fid)->domain);
    struct op *op = take_done((void *) fid);
    *entry = op->entry;
    free(op);
    return 1;
}

static int vector_insert(struct fid_av *fid, const void *name, size_t count, fi_addr_t *index, uint64_t flags, void *context) {
    struct vector *vector = (void *) fid;
    INSIDE(vector->domain);
    uint64_t number = *(const uint64_t *) name;
    if (!number || number + CONTEXTS > MOST) return 0;
    vector->names[*index = vector->count++] = number;
    return 1;
}

/* Opening and closing */

static int child_close(struct fid *fid) {
    struct domain *domain = fid->fclass == FI_CLASS_CQ ? ((struct queue *) fid)->domain : ((struct vector *) fid)->domain;
    INSIDE(domain);
    if (fid->fclass == FI_CLASS_CQ) {
        demand(!((struct queue *) fid)->endpoint, "an endpoint is closed before its queue");
        drop(&((struct queue *) fid)->done, 0);
    }
    domain->children--;
    free(fid);
    return 0;
}

static int endpoint_close(struct fid *fid) {
    struct endpoint *endpoint = (void *) fid;
    INSIDE(endpoint->domain);
    demand(!endpoint->regions, "regions are closed before their endpoint");
    drop(&endpoint->sending, 0), drop(&endpoint->posted, 0), drop(&endpoint->held, 1);
    for (size_t i = 0; i < endpoint->contexts; i++) demand(!endpoints[endpoint->name + i], "contexts are closed before their endpoint");
    struct endpoint **at = &enabled;
    while (*at && *at != endpoint) at = &(*at)->next;
    if (*at) *at = endpoint->next;
    if (endpoint->queue) endpoints[endpoint->name] = endpoint->queue->endpoint = NULL;
    inside->children--;
    free(endpoint);
    return 0;
}

static int endpoint_bind(struct fid *fid, struct fid *to, uint64_t flags) {
    struct endpoint *endpoint = (void *) fid;
    if (to->fclass == FI_CLASS_AV) endpoint->vector = (void *) to;
    else (endpoint->queue = (void *) to)->endpoint = endpoint;
    return 0;
}

static int endpoint_control(struct fid *fid, int command, void *argument) {
    struct endpoint *endpoint = (void *) fid;
    INSIDE(endpoint->domain);
    demand(command == FI_ENABLE && endpoint->vector && (endpoint->queue || endpoint->contexts), "an endpoint is bound before it is enabled");
    if (endpoint->queue) endpoint->next = enabled, enabled = endpoints[endpoint->name] = endpoint;
    return 0;
}

static int endpoint_name(struct fid *fid, void *name, size_t *length) {
    memcpy(name, &((struct endpoint *) fid)->source, *length = sizeof(uint64_t));
    return 0;
}

static int parent_close(struct fid *fid) {
    demand(fid->fclass == FI_CLASS_FABRIC || !((struct domain *) fid)->children, "all in a domain is closed before it");
    free(fid);
    return 0;
}

static struct fi_ops child_ops = {sizeof child_ops, child_close}, parent_ops = {sizeof parent_ops, parent_close};
static struct fi_ops endpoint_ops = {sizeof endpoint_ops, endpoint_close, endpoint_bind, endpoint_control};

static void *child(struct fid_domain *domain, size_t size, size_t class, struct fi_ops *ops) {
    struct fid *fid = calloc(1, size);
    *fid = (struct fid) {class, NULL, ops};
    ((struct domain *) domain)->children++;
    return fid;
}

static int vector_open(struct fid_domain *domain, struct fi_av_attr *attributes, struct fid_av **out, void *context) {
    static struct fi_ops_av ops = {sizeof ops, vector_insert};
    struct vector *vector = child(domain, sizeof *vector, FI_CLASS_AV, &child_ops);
    vector->fid.ops = &ops, vector->context_bits = attributes->rx_ctx_bits, vector->domain = (void *) domain, *out = &vector->fid;
    return 0;
}

static int queue_open(struct fid_domain *domain, struct fi_cq_attr *attributes, struct fid_cq **out, void *context) {
    static struct fi_ops_cq ops = {sizeof ops, queue_read, queue_read_from, queue_read_error};
    demand(attributes->format == FI_CQ_FORMAT_TAGGED && attributes->size >= TRANSMITS + RECEIVES, "a queue has room for all that can be posted");
    struct queue *queue = child(domain, sizeof *queue, FI_CLASS_CQ, &child_ops);
    queue->fid.ops = &ops, queue->domain = (void *) domain, *out = &queue->fid;
    return 0;
}

/* One object is both halves of a context. */
static int transmit_context(struct fid_ep *fid, int index, struct fi_tx_attr *attributes, struct fid_ep **out, void *context) {
    struct endpoint *scalable = (void *) fid;
    INSIDE(scalable->domain);
    demand(index < scalable->contexts && scalable->vector, "a context is one of those asked for, and has a vector");
    struct endpoint *endpoint = child(&inside->fid, sizeof *endpoint, FI_CLASS_EP, &endpoint_ops);
    *endpoint = (struct endpoint) {scalable->fid, inside, scalable->vector, NULL, scalable->name + index, scalable->name};
    *out = &(endpoints[endpoint->name] = endpoint)->fid;
    return 0;
}

static int receive_context(struct fid_ep *fid, int index, struct fi_rx_attr *attributes, struct fid_ep **out, void *context) {
    *out = &endpoints[((struct endpoint *) fid)->name + index]->fid;
    return 0;
}

static int endpoint_open(struct fid_domain *domain, struct fi_info *info, struct fid_ep **out, void *context) {
    static struct fi_ops_ep ops = {sizeof ops, cancel, .tx_ctx = transmit_context, .rx_ctx = receive_context};
    static struct fi_ops_cm cm = {sizeof cm, .getname = endpoint_name};
    static struct fi_ops_msg msg = {sizeof msg, .recvv = plain_receive, .sendmsg = plain_send};
    static struct fi_ops_tagged tagged = {sizeof tagged, .recvv = tagged_receive, .recvmsg = tagged_post, .sendmsg = tagged_send};
    static struct fi_ops_rma rma = {sizeof rma, .readmsg = read_remote, .writemsg = write_remote};
    static struct fi_ops_atomic atomic = {sizeof atomic, .writemsg = atomic_write, .readwritemsg = atomic_fetch, .compwritemsg = atomic_compare,
                                          .writevalid = atomic_valid, .readwritevalid = atomic_valid, .compwritevalid = atomic_valid};
    INSIDE((void *) domain);
    demand(names + 2 * CONTEXTS < MOST && info->ep_attr->rx_ctx_cnt <= CONTEXTS, "there are not too many endpoints and contexts");
    struct endpoint *endpoint = child(domain, sizeof *endpoint, FI_CLASS_EP, &endpoint_ops);
    endpoint->name = endpoint->source = names + 1, endpoint->contexts = info->ep_attr->rx_ctx_cnt;
    names += CONTEXTS;
    endpoint->fid = (struct fid_ep) {endpoint->fid.fid, &ops, &cm, &msg, &rma, &tagged, &atomic};
    endpoint->domain = (void *) domain, *out = &endpoint->fid;
    return 0;
}

static int domain_open(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **out, void *context) {
    static struct fi_ops_domain ops = {sizeof ops, vector_open, queue_open, endpoint_open, endpoint_open};
    static struct fi_ops_mr mr = {sizeof mr, region_open};
    struct domain *domain = calloc(1, sizeof *domain);
    domain->fid = (struct fid_domain) {{FI_CLASS_DOMAIN, context, &parent_ops}, &ops, &mr};
    *out = &domain->fid;
    return 0;
}

static int fabric_open(struct fi_fabric_attr *attributes, struct fid_fabric **out, void *context) {
    static struct fi_ops_fabric ops = {sizeof ops, domain_open};
    *(*out = malloc(sizeof **out)) = (struct fid_fabric) {{FI_CLASS_FABRIC, context, &parent_ops}, &ops};
    return 0;
}

static struct fi_info *describe_domain(int narrow) {
    struct fi_info *info = fi_allocinfo();
    info->caps = CAPS | (narrow ? FI_ATOMIC : 0), info->mode = MODES, info->addr_format = FI_ADDR_EFA;
    *info->tx_attr = (struct fi_tx_attr) {.msg_order = FI_ORDER_SAS, .size = TRANSMITS};
    *info->rx_attr = (struct fi_rx_attr) {.msg_order = FI_ORDER_SAS, .size = RECEIVES};
    *info->ep_attr = (struct fi_ep_attr) {FI_EP_RDM, FI_PROTO_EFA, 1, 1 << 30, PREFIX, .mem_tag_format = ~0ULL >> (narrow ? 16 : 0)};
    *info->domain_attr = (struct fi_domain_attr) {.name = strdup("strict"), .threading = FI_THREAD_DOMAIN, .data_progress = FI_PROGRESS_MANUAL,
                                                  .mr_mode = REGISTRATION, .mr_key_size = 8, .cq_data_size = narrow ? 4 : 8,
                                                  .max_ep_tx_ctx = CONTEXTS, .max_ep_rx_ctx = CONTEXTS};
    info->fabric_attr->name = strdup("strict");
    return info;
}

static int get_info(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints, struct fi_info **out) {
    if (!hints || (hints->mode & MODES) != MODES || (hints->domain_attr->mr_mode & REGISTRATION) != REGISTRATION
        || hints->domain_attr->threading != FI_THREAD_DOMAIN || hints->domain_attr->data_progress != FI_PROGRESS_MANUAL)
        return -FI_ENODATA;
    *out = describe_domain(getenv("STRICT_NARROW") != NULL);
    return 0;
}

struct fi_provider *fi_prov_ini(void) {
    static struct fi_provider provider = {FI_VERSION(1, 0), FI_VERSION(1, 17), .name = "strict", .getinfo = get_info, .fabric = fabric_open};
    return &provider;
}
