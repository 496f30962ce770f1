/* ctrf-mpi: the fit command, with the library's two collective callbacks served by MPI. */
#include "commands/commands.h"

#include <mpi.h>

static int32_t allreduce(void *unused, void *values, size_t count, size_t width) {
    (void)unused;
    MPI_Datatype type = width == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE;
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, type, MPI_SUM, MPI_COMM_WORLD);
}

static int32_t allgather(void *unused, const void *sent, size_t bytes, void *received) {
    (void)unused;
    return MPI_Allgather(sent, (int)bytes, MPI_BYTE, received, (int)bytes, MPI_BYTE,
                         MPI_COMM_WORLD);
}

int main(int count, char **words) {
    /* The library's threads never call back, and MPI's own handler ends the job if a call fails. */
    int provided;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    cluster_t cluster = {.allreduce = allreduce, .allgather = allgather};
    MPI_Comm_rank(MPI_COMM_WORLD, &cluster.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &cluster.size);
    int status = run_command_line(count, words, &cluster);
    MPI_Finalize();
    return status;
}
