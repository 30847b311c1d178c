// Libipamir is Satchel as a C library with the interface of ipamir.h. Build it with -buildmode=c-archive or c-shared.
package main

// #include "state.h"
import "C"

import (
	"context"
	"runtime/cgo"
	"slices"
	"time"
	"unsafe"

	"github.com/satchel/satchel/portfolio"
)

const (
	errorCode = 40
	// pollInterval is the time between two calls of the host's terminate function.
	pollInterval = 2 * time.Millisecond
)

func main() {}

// takeElements empties a buffer, and returns its elements. They are valid until the next change of the buffer.
func takeElements[T any](buffer *C.satchel_buffer) []T {
	elements := unsafe.Slice((*T)(buffer.elements), buffer.count)
	buffer.count = 0
	return elements
}

// transferInput moves the complete hard clauses and the weights from state to session.
func transferInput(state *C.satchel_state, session *portfolio.LiteralSession) {
	buffered := takeElements[int32](&state.hard)
	rest := buffered
	for end := slices.Index(rest, 0); end >= 0; end = slices.Index(rest, 0) {
		session.AddClause(rest[:end]...)
		rest = rest[end+1:]
	}
	state.hard.count = C.size_t(copy(buffered, rest))
	for _, soft := range takeElements[C.satchel_soft](&state.softs) {
		session.SetWeight(int32(soft.lit), uint64(soft.weight))
	}
}

// solveBuffered solves the session of state, and returns the result of ipamir_solve.
func solveBuffered(ctx context.Context, state *C.satchel_state) (code C.int) {
	defer func() {
		if recover() != nil { // a panic must not end the host
			state.has_failed, code = 1, errorCode
		}
	}()
	if state.session == 0 {
		state.session = C.uintptr_t(cgo.NewHandle(portfolio.NewLiteralSession(portfolio.Options{Threads: 1})))
	}
	session := cgo.Handle(state.session).Value().(*portfolio.LiteralSession)
	transferInput(state, session)
	answer, err := session.Solve(ctx, takeElements[int32](&state.assumptions)...)
	state.cost = C.uint64_t(answer.Cost)
	C.satchel_store_model(state, (*C.int32_t)(unsafe.SliceData(answer.Model)), C.size_t(len(answer.Model)))
	if err != nil || state.has_failed != 0 {
		return errorCode
	}
	return C.int(answer.Status.ExitCode())
}

// satchelSolve searches on another goroutine, so that the caller's thread can run the terminate function.
//
//export satchelSolve
func satchelSolve(state *C.satchel_state) C.int {
	if state.has_failed != 0 {
		return errorCode
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var poll <-chan time.Time
	if state.terminate != nil {
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		poll = ticker.C
	}
	result := make(chan C.int, 1)
	go func() { result <- solveBuffered(ctx, state) }()
	for {
		select {
		case code := <-result:
			return code
		case <-poll:
			if C.satchel_should_terminate(state) != 0 {
				cancel()
				poll = nil
			}
		}
	}
}

//export satchelDeleteSession
func satchelDeleteSession(state *C.satchel_state) {
	if state.session != 0 {
		cgo.Handle(state.session).Delete()
	}
}
