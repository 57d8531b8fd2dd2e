package knowledge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gleaner.dev/gleaner/internal/yamlfault"
)

// File is the name of the pack in a pack's folder.
const File = "pack.yaml"

const maxFileBytes = 1 << 20

// Trust is how much a pack may say.
type Trust int

const (
	// FromUser packs may only add reasons to keep objects.
	FromUser Trust = iota
	// AsBuiltIn packs may use every field.
	AsBuiltIn
)

// Error is a fault in a pack's file. Line is 0 if the fault has no place.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// Read returns the packs in a file, or in the YAML and JSON files under a folder. It passes over hidden entries and
// folders named "cases". The error is an *Error.
func Read(path string, trust Trust) ([]Pack, error) {
	files, err := Files(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if len(files) == 0 {
		return nil, &Error{Path: path, Message: "the folder has no knowledge pack"}
	}
	var packs []Pack
	for _, file := range files {
		content, err := ReadFile(file)
		if err != nil {
			return nil, fileError(file, err)
		}
		more, err := Parse(file, content, trust)
		if err != nil {
			return nil, err
		}
		packs = append(packs, more...)
	}
	return packs, nil
}

func fileError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &Error{Path: path, Message: err.Error()}
}

// Files returns the files that Read would read.
func Files(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || name == "cases" {
			continue
		}
		// Links are followed, as the files of a mounted ConfigMap are links. The system ends a loop of them with an error.
		below, err := Files(filepath.Join(path, name))
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(below, func(file string) bool {
			return !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file)))
		})...)
	}
	return files, nil
}

// ReadFile reads no more of a file than Parse needs, which is one byte past the limit.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	return content, errors.Join(err, file.Close())
}

// IsPack reports whether a file's content is meant as a pack, even if it has faults.
func IsPack(content []byte) bool {
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var head struct{ Kind string }
		switch err := decoder.Decode(&head); {
		case head.Kind == Kind:
			return true
		case err != nil:
			return !errors.Is(err, io.EOF) && bytes.Contains(content, []byte(Kind))
		}
	}
}

// Parse returns the packs in a file's content. An unknown field is a fault. The error is an *Error.
func Parse(path string, content []byte, trust Trust) ([]Pack, error) {
	if len(content) > maxFileBytes {
		return nil, &Error{Path: path, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", maxFileBytes>>20)}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	var packs []Pack
	for document := 0; ; document++ {
		var pack *Pack
		switch err := decoder.Decode(&pack); {
		case errors.Is(err, io.EOF) && len(packs) == 0:
			return nil, &Error{Path: path, Message: "the file has no knowledge pack"}
		case errors.Is(err, io.EOF):
			return packs, nil
		case pack != nil && pack.Kind != "" && pack.Kind != Kind:
			return nil, &Error{path, lineOf(content, document, "kind"), "kind must be " + Kind}
		case err != nil:
			return nil, yamlError(path, content, err)
		case pack == nil:
			continue
		}
		if fault := pack.validate(trust); fault != nil {
			return nil, &Error{path, lineOf(content, document, fault.field), fault.field + " " + fault.problem}
		}
		for i := range pack.Marks {
			pack.Marks[i].Custom = trust == FromUser
		}
		packs = append(packs, *pack)
	}
}

// yamlError moves the line of the library's first complaint into the Error, and leaves out the names of Go types.
func yamlError(path string, content []byte, err error) error {
	if line, hint := yamlfault.Find(string(content)); hint != "" {
		return &Error{path, line, "this is not valid YAML: " + hint}
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = several.Errors[0]
	}
	fault := &Error{Path: path, Message: message}
	if match := regexp.MustCompile(`(?s)^line (\d+): (.*)`).FindStringSubmatch(message); match != nil {
		fault.Line, _ = strconv.Atoi(match[1]) // The pattern admits only digits.
		fault.Message = match[2]
	}
	for _, rewrite := range [][2]string{
		{`^field (.*) not found in type .*`, "unknown field $1"},
		{`(?s)^cannot unmarshal .* into \[\].*`, "a list is expected here"},
		{`(?s)^cannot unmarshal .* into (map|knowledge\.(Pack|Mark|Program|Resource|Use|Pods|Key|Tool|Owner)$).*`, "a mapping is expected here"},
		{`(?s)^cannot unmarshal .* into bool$`, "true or false is expected here"},
		{`(?s)^cannot unmarshal .*`, "a single value is expected here"},
	} {
		fault.Message = regexp.MustCompile(rewrite[0]).ReplaceAllString(fault.Message, rewrite[1])
	}
	return fault
}

// lineOf returns the line of a field such as "marks[2].why" in one document, or that of its nearest written parent.
func lineOf(content []byte, document int, field string) int {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	var root yaml.Node
	for range document + 1 {
		if decoder.Decode(&root) != nil {
			return 0
		}
	}
	node := root.Content[0]
	line := node.Line
	for step := range strings.FieldsFuncSeq(field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if index, err := strconv.Atoi(step); err == nil && index < len(node.Content) {
			node = node.Content[index]
			line = node.Line
			continue
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == step {
				line, node = node.Content[i].Line, node.Content[i+1]
				break
			}
		}
	}
	return line
}
