package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/lua/internal/gopherlua/compile"
	"gleaner.dev/gleaner/lua/internal/gopherlua/sandbox"
	"gleaner.dev/gleaner/lua/internal/helpers"
	"gleaner.dev/gleaner/lua/internal/result"
	"gleaner.dev/gleaner/lua/internal/wire"
)

// These limit what one job may send. Extra prints, notes and warnings are dropped. Too many verdicts are an error.
const (
	maxPrints   = 1000
	maxNotes    = 100
	maxWarnings = 20

	verdictsPerObject = 4
	spareVerdicts     = 1000
)

// job is the worker's state for one call.
type job struct {
	*server
	request *wire.Job
	machine *sandbox.Machine

	// current is the object that the script received last. The watchdog reads it.
	current atomic.Pointer[object.ID]
	// currentIsCandidate is true while the script loops over candidates. An error then names the candidate, even if the
	// script has since looked at other objects.
	currentIsCandidate bool
	// related holds the answers that were sent along with the current candidate.
	related          relatedAnswers
	answers          map[wire.Question]string
	cursors, objects int
	verdicts, prints int
	notes, warnings  map[string]bool
	scratch          []byte
}

func newJob(s *server, request *wire.Job) *job {
	j := &job{
		server: s, request: request, notes: map[string]bool{}, warnings: map[string]bool{},
		answers: map[wire.Question]string{},
	}
	options := sandbox.Options{
		Now: request.Now, Params: "{}", Reserve: s.watchdog.reserve, Modules: s.modules,
		Natives: map[string]sandbox.Library{helpers.Name: helpers.Library(j)},
	}
	if params, err := json.Marshal(request.Params); err == nil && request.Params != nil {
		options.Params = string(params)
	}
	if request.Prints {
		options.Print = j.print
	}
	if request.Trace {
		options.Step = s.watchdog.step
	}
	j.machine = sandbox.New(options)
	return j
}

func (j *job) run() (done wire.Done) {
	err := j.compile()
	if err == nil {
		switch j.request.Task {
		case wire.Check:
			done.Warnings, err = j.check()
		case wire.Evaluate:
			j.evaluate()
		case wire.Aggregate:
			err = j.aggregate()
		case wire.Transform:
			done.Changed, done.Message, err = j.transform()
		}
	}
	if err != nil {
		done.Failure = j.problem(err)
	}
	return done
}

func (j *job) compile() (err error) {
	if source := string(j.request.Source); j.program == nil || source != j.source {
		j.source = source
		j.program, err = compile.Compile(sandbox.Chunk, source, j.machine.Provides)
	}
	return err
}

// problem describes an error for the pool. An error without a line is about the function's result, so it gets the line of
// the function's definition.
func (j *job) problem(err error) *wire.Problem {
	var located *compile.Error
	if !errors.As(err, &located) {
		located = &compile.Error{Line: j.machine.LineOf(j.request.Function), Message: err.Error()}
	}
	return &wire.Problem{Line: located.Line, Message: j.Results().Clean(located.Message, result.MaxMessage), Object: j.currentObject()}
}

func (j *job) currentObject() string {
	if id := j.current.Load(); id != nil {
		return id.String()
	}
	return ""
}

func (j *job) Aggregating() bool { return j.request.Task == wire.Aggregate }

func (j *job) Results() result.Reader {
	return result.Reader{Heap: j.machine.Heap, Warn: j.warnAboutScript}
}

func (j *job) Emit(verdict wire.Verdict) error {
	if j.verdicts++; j.verdicts > j.objects*verdictsPerObject+spareVerdicts {
		return fmt.Errorf("the result is larger than the limit of %d entries for each object read, plus %d", verdictsPerObject, spareVerdicts)
	}
	j.scratch = verdict.Append(j.scratch[:0])
	j.conn.Queue(wire.TypeVerdict, j.scratch)
	return nil
}

func (j *job) Note(text string) {
	j.sendOnce(wire.TypeNote, j.Results().Clean(text, result.MaxMessage), j.notes, maxNotes)
}

func (j *job) Warn(text string) {
	j.sendOnce(wire.TypeWarning, j.Results().Clean(text, result.MaxMessage), j.warnings, maxWarnings)
}

func (j *job) warnAboutScript(message string) {
	j.sendOnce(wire.TypeScriptWarning, message, j.warnings, maxWarnings)
}

func (j *job) sendOnce(kind wire.Type, text string, sent map[string]bool, limit int) {
	if !sent[text] && len(sent) < limit {
		sent[text] = true
		j.conn.Queue(kind, []byte(text))
	}
}

// print sends each line at once, because the lines just before a timeout are the ones that explain it.
func (j *job) print(line string) {
	switch j.prints++; {
	case j.prints <= maxPrints:
		j.exitOnError(j.conn.Send(wire.TypePrint, []byte(j.Results().Clean(line, result.MaxMessage))))
	case j.prints == maxPrints+1:
		j.exitOnError(j.conn.Send(wire.TypePrint, fmt.Appendf(nil, "(lines after the first %d are dropped)", maxPrints)))
	}
}

// exitOnError ends the worker when the pipe to its pool fails. It does not raise a Lua error, because the script could
// catch that.
func (j *job) exitOnError(err error) {
	if err != nil {
		os.Exit(1)
	}
}
