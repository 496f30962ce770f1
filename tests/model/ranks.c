#include "model/ranks.h"

#include <pthread.h>
#include <unistd.h>

typedef struct {
    const void *sent;
    void *received;
    size_t count, width; /* a gather has a width of 1 */
} message;

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    size_t size, waiting, round, left;
    message messages[MOST_RANKS];
    bool down;
    const char *fault;
} network;

typedef struct {
    network *net;
    rank *own;
    size_t number;
} endpoint;

static void add_up(network *net, size_t count, size_t width) {
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (const message *m = net->messages; m < net->messages + net->size; m++)
            sum += width == 4 ? ((const float *)m->sent)[i] : ((const double *)m->sent)[i];
        for (const message *m = net->messages; m < net->messages + net->size; m++) {
            if (width == 4)
                ((float *)m->received)[i] = (float)sum;
            else
                ((double *)m->received)[i] = sum;
        }
    }
}

static void deliver(network *net) {
    size_t count = net->messages[0].count, width = net->messages[0].width;
    for (size_t r = 1; r < net->size; r++)
        if (net->messages[r].count != count || net->messages[r].width != width)
            net->fault = "the ranks disagree on an exchange";
    if (net->fault)
        return;
    if (width > 1)
        add_up(net, count, width);
    for (size_t to = 0; width == 1 && to < net->size; to++)
        for (size_t from = 0; from < net->size; from++)
            memcpy((char *)net->messages[to].received + from * count, net->messages[from].sent,
                   count);
    net->waiting = 0;
    net->round++;
}

static int32_t exchange(const endpoint *end, message sent) {
    network *net = end->net;
    /* Reports are spaced in time, and this makes one due. */
    if (++end->own->exchanges == end->own->cancels_at)
        usleep(60000);
    pthread_mutex_lock(&net->mutex);
    size_t round = net->round;
    net->messages[end->number] = sent;
    net->down |= end->own->exchanges == end->own->breaks_at;
    if (++net->waiting == net->size && !net->down && !net->fault)
        deliver(net);
    pthread_cond_broadcast(&net->changed);
    while (net->round == round && !net->down && !net->fault) {
        if (net->left)
            net->fault = "a rank left while another waited for it";
        else
            pthread_cond_wait(&net->changed, &net->mutex);
    }
    bool failed = net->round == round;
    pthread_mutex_unlock(&net->mutex);
    return failed;
}

static int32_t allreduce(void *user, void *values, size_t count, size_t width) {
    return exchange(user, (message){values, values, count, width});
}

static int32_t allgather(void *user, const void *sent, size_t bytes, void *received) {
    return exchange(user, (message){sent, received, bytes, 1});
}

static int32_t progress(void *user, const char *stage, double fraction) {
    (void)stage;
    (void)fraction;
    const rank *own = user;
    return own->cancels_at && own->exchanges >= own->cancels_at;
}

static void *run_rank(void *argument) {
    const endpoint *end = argument;
    rank *own = end->own;
    own->status = own->method(own->corpus, own->options, &own->model, &own->error);
    pthread_mutex_lock(&end->net->mutex);
    end->net->left++;
    pthread_cond_broadcast(&end->net->changed);
    pthread_mutex_unlock(&end->net->mutex);
    return NULL;
}

void run_ranks(rank *ranks, size_t count) {
    network net = {
        .mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .size = count};
    endpoint ends[MOST_RANKS];
    pthread_t threads[MOST_RANKS];
    for (size_t r = 0; r < count; r++) {
        ends[r] = (endpoint){&net, &ranks[r], r};
        OK(ctrf_options_set_cluster, ranks[r].options, (int32_t)r, (int32_t)count, allreduce,
           allgather, &ends[r]);
        OK(ctrf_options_set_progress, ranks[r].options, progress, &ranks[r]);
    }
    for (size_t r = 0; r < count; r++)
        assert_int_equal(pthread_create(&threads[r], NULL, run_rank, &ends[r]), 0);
    for (size_t r = 0; r < count; r++) {
        pthread_join(threads[r], NULL);
        ctrf_corpus_free(ranks[r].corpus);
        ctrf_options_free(ranks[r].options);
    }
    REQUIRE(!net.fault, "%s, after %zu exchanges", net.fault, net.round);
}
