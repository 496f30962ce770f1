// Loads a model of ratings and takes one review's prediction apart, sentence by sentence.
//
//     explain model.ctrf "The bed was wonderful. Rude staff ignored us."
#include <ctrf/ctrf.h>

#include <iomanip>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace {

// Every fallible function takes an error last.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    ctrf_error_t error;
    if (function(arguments..., &error) != CTRF_OK)
        throw std::runtime_error(error.message);
}

// Every function that makes a handle returns it just before the error.
template <class Handle, class Function, class... Arguments>
auto own(void (*free)(Handle *), Function make, Arguments... arguments) {
    Handle *handle = nullptr;
    call(make, arguments..., &handle);
    return std::unique_ptr<Handle, void (*)(Handle *)>(handle, free);
}

void explain(const char *path, std::string_view text) {
    auto model = own(ctrf_model_free, ctrf_model_load, path);
    if (ctrf_model_task(model.get()) != CTRF_TASK_REGRESSION)
        throw std::runtime_error("this example needs a model of ratings");
    auto options = own(ctrf_options_free, ctrf_options_create);
    auto corpus = own(ctrf_corpus_free, ctrf_corpus_create);
    auto result = own(ctrf_result_free, ctrf_result_create);
    call(ctrf_options_set, options.get(), "detail", "tokens");
    call(ctrf_corpus_add_text, corpus.get(), text.data(), text.size());
    call(ctrf_infer, model.get(), corpus.get(), options.get(), result.get());

    std::cout << std::fixed << std::setprecision(2) << ctrf_model_output_name(model.get(), 0) << ' '
              << ctrf_result_predictions(result.get())[0] << '\n';
    const uint32_t *spans = ctrf_result_sentence_spans(result.get(), 0);
    const uint32_t *topics = ctrf_result_sentence_topics(result.get(), 0);
    const float *contributions = ctrf_result_sentence_contributions(result.get(), 0);
    const size_t outputs = ctrf_model_output_count(model.get());
    for (size_t i = 0; i < ctrf_result_sentence_count(result.get(), 0); i++)
        std::cout << std::showpos << contributions[i * outputs] << "  topic " << topics[i] << "  "
                  << text.substr(spans[2 * i], spans[2 * i + 1] - spans[2 * i]) << '\n';
}

} // namespace

int main(int argc, char **argv) {
    try {
        if (argc != 3)
            throw std::runtime_error("usage: explain MODEL TEXT");
        explain(argv[1], argv[2]);
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
