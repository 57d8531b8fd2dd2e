package render

import (
	"fmt"
	"io"
)

// partWriter writes a format piece by piece.
type partWriter interface {
	// add writes the findings of one part, and keeps none of them.
	add(part Result) error
	// end closes the output. It is given all parts merged, and ignores their findings.
	end(whole Result) error
}

// inOnePart writes a whole result with a partWriter.
func inOnePart(open func(output) partWriter) func(output, Result) error {
	return func(out output, result Result) error {
		parts := open(out)
		if err := parts.add(result); err != nil {
			return err
		}
		return parts.end(result)
	}
}

// Streams reports whether a format can be written before all findings are known.
func Streams(name string) bool {
	format, err := findFormat(name)
	return err == nil && format.stream != nil
}

// Stream writes the results of several clusters as one output, each as soon as it is added.
type Stream struct {
	out   output
	parts partWriter
	// whole is the parts so far, without their findings.
	whole Result
}

// NewStream starts an output in a format that Streams.
func NewStream(w io.Writer, name string) (*Stream, error) {
	format, err := findFormat(name)
	if err != nil {
		return nil, err
	}
	if format.stream == nil {
		return nil, fmt.Errorf("the format %s needs all findings at once", name)
	}
	out := newOutput(w)
	return &Stream{out: out, parts: format.stream(out), whole: Merge()}, nil
}

// Add writes the result of one cluster.
func (s *Stream) Add(part Result) error {
	if err := s.parts.add(part); err != nil {
		return err
	}
	part.Findings = nil
	s.whole = Merge(s.whole, part)
	return s.out.Flush()
}

// Close writes what depends on all results, such as the errors and whether the scan is complete. See Result.NotRun.
func (s *Stream) Close(notRun string) error {
	s.whole.NotRun = notRun
	if err := s.parts.end(s.whole); err != nil {
		return err
	}
	return s.out.Flush()
}
