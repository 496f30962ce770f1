/* golden_writer MODEL TEXTS prints the model's answers, a row for each line of text. */
#include "golden/answers.h"

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    size_t texts;
    answer *rows = golden_answers(arguments[1], arguments[2], &texts);
    for (size_t d = 0; d < texts; d++)
        for (size_t column = 0; column < COLUMNS; column++)
            printf("%.*f%c", column < EXACT_COLUMNS ? 0 : 7, rows[d][column],
                   column + 1 < COLUMNS ? ' ' : '\n');
    free(rows);
    return 0;
}
