/* golden_writer MODEL TEXTS [FORM] prints the model's answers, a row for each line of text. */
#include "golden/answers.h"

int main(int count, char **arguments) {
    if (count != 3 && count != 4)
        return 2;
    ctrf_model_t *model;
    OK(ctrf_model_load, arguments[1], &model);
    ctrf_corpus_t *corpus =
        golden_documents(arguments[2], count == 4 ? golden_form_named(arguments[3]) : GOLDEN_TEXT);
    char *answers = golden_answers(model, corpus, true);
    int status = fputs(answers, stdout) < 0;
    free(answers);
    ctrf_corpus_free(corpus);
    ctrf_model_free(model);
    return status;
}
