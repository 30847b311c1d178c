package main

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// liveLine is a progress line on stderr that each update overwrites. It is enabled only on a terminal.
type liveLine struct{ enabled, shown bool }

func newLiveLine() liveLine { return liveLine{enabled: isTerminal(os.Stderr)} }

func (l *liveLine) showLiveLine(text string) {
	if l.enabled {
		// Line wrapping is disabled during the write, since clearLiveLine erases only one terminal row.
		fmt.Fprintf(os.Stderr, "\r\x1b[?7l%s\x1b[K\x1b[?7h", text)
		l.shown = true
	}
}

func (l *liveLine) clearLiveLine() {
	if l.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		l.shown = false
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
