// Prints a review's predicted rating and its mentions, through cgo. See docs/ffi.md.
package main

// #cgo pkg-config: ctrf-score
// #include <ctrf/ctrf.h>
// #include <stdlib.h>
import "C"

import (
	"errors"
	"fmt"
	"log"
	"os"
	"unsafe"
)

func report(path, text string) error {
	cPath, cText := C.CString(path), C.CString(text)
	key, value := C.CString("mentions"), C.CString("true")
	for _, copied := range []*C.char{cPath, cText, key, value} {
		defer C.free(unsafe.Pointer(copied))
	}
	var (
		model   *C.ctrf_model_t
		options *C.ctrf_options_t
		corpus  *C.ctrf_corpus_t
		result  *C.ctrf_result_t
		failure C.ctrf_error_t
	)
	defer func() {
		C.ctrf_result_free(result)
		C.ctrf_corpus_free(corpus)
		C.ctrf_options_free(options)
		C.ctrf_model_free(model)
	}()
	if C.ctrf_model_load(cPath, &model, &failure) != C.CTRF_OK ||
		C.ctrf_options_create(&options, &failure) != C.CTRF_OK ||
		C.ctrf_options_set(options, key, value, &failure) != C.CTRF_OK ||
		C.ctrf_corpus_create(&corpus, &failure) != C.CTRF_OK ||
		C.ctrf_corpus_add_text(corpus, cText, C.size_t(len(text)), &failure) != C.CTRF_OK ||
		C.ctrf_result_create(&result, &failure) != C.CTRF_OK ||
		C.ctrf_infer(model, corpus, options, result, &failure) != C.CTRF_OK {
		return errors.New(C.GoString(&failure.message[0]))
	}
	if *C.ctrf_result_statuses(result) != C.CTRF_OK {
		return errors.New(C.GoString(C.ctrf_result_message(result, 0)))
	}

	// These slices are the result's memory, and must not outlive it.
	predictions := unsafe.Slice(C.ctrf_result_predictions(result), C.ctrf_model_output_count(model))
	count := C.ctrf_result_mention_count(result, 0)
	spans := unsafe.Slice(C.ctrf_result_mention_spans(result, 0), 2*count)
	topics := unsafe.Slice(C.ctrf_result_mention_topics(result, 0), count)
	sentiments := unsafe.Slice(C.ctrf_result_mention_sentiments(result, 0), count)
	for o, prediction := range predictions {
		fmt.Printf("%s %.2f\n", C.GoString(C.ctrf_model_output_name(model, C.size_t(o))), prediction)
	}
	for m, topic := range topics {
		name := C.GoString(C.ctrf_model_topic_name(model, C.size_t(topic)))
		fmt.Printf("%s %+.2f %s\n", name, sentiments[m], text[spans[2*m]:spans[2*m+1]])
	}
	return nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: mentions MODEL TEXT")
	}
	if err := report(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
