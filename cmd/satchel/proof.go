package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/portfolio"
)

// proofGracePeriod is the additional timeout for a cancelled search to return, since only then it has a proof.
const proofGracePeriod = 10 * time.Second

// proofFlag is --proof of a command that writes a proof.
type proofFlag struct{ path string }

func getVeriPBKind() atomicfile.Kind {
	return atomicfile.KindContaining("a VeriPB proof", "pseudo-Boolean proof")
}

func getDRATKind() atomicfile.Kind {
	return atomicfile.Kind{Name: "a DRAT proof", Matches: func(prefix []byte) bool {
		return len(bytes.Trim(prefix, "0123456789-d \n")) == 0
	}}
}

// prepareProof sets options.Proof if the flag is given, and checks that its file can be written.
func (f proofFlag) prepareProof(options *portfolio.Options, kind atomicfile.Kind) error {
	if f.path == "" {
		return nil
	}
	options.Proof = new(portfolio.Proof)
	return atomicfile.CheckDestination(f.path, kind)
}

// closeProof deletes the temporary file of options.Proof, if there is one.
func closeProof(options *portfolio.Options) {
	if options.Proof != nil {
		_ = options.Proof.Close() // the file is no part of the result
	}
}

// getProofGrace returns the additional time that a stopped search may take to return.
func (f proofFlag) getProofGrace() time.Duration {
	if f.path == "" {
		return 0
	}
	return proofGracePeriod
}

// writeProof writes the proof, if the flag is given. It must follow the answer, which a failure then does not affect.
func (f proofFlag) writeProof(ctx context.Context, proof *portfolio.Proof, hasSearchReturned bool) error {
	if f.path == "" {
		return nil
	} else if !hasSearchReturned {
		return fmt.Errorf("%s was not written: the run was stopped before the search had a result", f.path)
	}
	err := atomicfile.Write(f.path, func(w io.Writer) error { return proof.Write(context.WithoutCancel(ctx), w) })
	if err != nil {
		return fmt.Errorf("the answer has no proof: %w", err)
	}
	return nil
}

// translateForProof returns the formula that a proof for the instance refers to. lines are those of a WCNF file.
func translateForProof(in *instance.Instance, lines wcnf.Lines) (*wcnf.Formula, wcnf.Origin, error) {
	if in.WCNF != nil {
		return in.WCNF, wcnf.Origin{Lines: lines}, nil
	}
	formula, origin, err := in.OPB.Translate()
	if err != nil {
		err = fmt.Errorf("a proof needs linear hard constraints: %w", err)
	}
	return formula, origin, err
}
