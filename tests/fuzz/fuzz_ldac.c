/* The reader of LDA-C. */
#include "read_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file(data, size, (file_options_t){.format = "ldac"});
    return 0;
}
