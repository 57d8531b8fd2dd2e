package notify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

const (
	maxListed = 20
	maxErrors = 3
	// zeroWidthSpace is invisible. It is put into text that a service would otherwise read as a mention or as markup.
	zeroWidthSpace = "\u200b"
)

// line is one line of a message's body: words, something to show as code, and more words.
type line struct {
	before, code, after string
}

// markup escapes text for one service, so that the service shows it literally.
type markup struct {
	words, code func(string) string
}

// quota is how many lines of each sort a body may have.
type quota struct {
	findings, errors, hints, missed, unrestored int
}

// body lays out everything under the headline.
func (m message) body(limit quota) []line {
	lines := append(m.unrestoredLines(limit.unrestored), line{before: m.counts})
	// An error about an unrestored object is left out: it repeats the restore command, and clipping could cut that short.
	problems := slices.DeleteFunc(slices.Clone(m.report.Errors), func(problem string) bool {
		return len(m.unrestored) > 0 && strings.Contains(problem, reports.UnrestoredDetail)
	})
	for _, problem := range problems[:min(limit.errors, len(problems))] {
		lines = append(lines, line{before: "Error: " + clipLine(problem, 400)})
	}
	if rest := len(problems) - limit.errors; rest > 0 {
		lines = append(lines, line{before: "The report has " + text.Count(rest, "more error") + "."})
	}
	lines = append(lines, m.findingLines(limit.findings)...)
	lines = append(lines, commandLines(m.commands)...)
	for _, run := range m.missed[:min(limit.missed, len(m.missed))] {
		lines = append(lines, m.missedLine(run))
	}
	if len(m.missed) > limit.missed && m.isTeam() {
		lines = append(lines, line{before: "Some missed runs are not listed."})
	} else if len(m.missed) > limit.missed {
		lines = append(lines, line{before: "Some missed runs are not listed. Their backups:", code: m.listBackupsCommand()})
	}
	return append(lines, commandLines(m.hints[:limit.hints])...)
}

func (m message) findingLines(limit int) (lines []line) {
	if m.digest != nil {
		return m.digest.lines(limit)
	}
	for _, finding := range m.findings[:min(limit, len(m.findings))] {
		lines = append(lines, line{before: "•", code: describe(finding), after: m.explain(finding)})
		if m.isTeam() && finding.Outcome.Waits() {
			lines = append(lines, keepLines(finding)...)
		}
	}
	if rest := len(m.findings) - limit; rest > 0 && limit > 0 {
		lines = append(lines, line{before: fmt.Sprintf("… and %d more", rest)})
	}
	return lines
}

func commandLines(commands []command) []line {
	lines := make([]line, len(commands))
	for i, command := range commands {
		lines[i] = line{before: command.purpose + ":", code: command.line}
	}
	return lines
}

// fit returns the longest body that a service accepts. It drops whole lines, the least important sort first.
func (m message) fit(fits func([]line) bool) []line {
	limit := quota{findings: maxListed, errors: maxErrors, hints: len(m.hints), missed: len(m.missed), unrestored: maxListed}
	for _, count := range []*int{&limit.findings, &limit.errors, &limit.hints, &limit.missed, &limit.unrestored} {
		for ; *count > 0; *count-- {
			if lines := m.body(limit); fits(lines) {
				return lines
			}
		}
	}
	lines := m.body(limit)
	for len(lines) > 1 && !fits(lines) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// write returns the body as text of at most limit bytes. Services limit characters, and a limit in bytes is never looser.
func (m message) write(style markup, separator string, limit int) string {
	join := func(lines []line) string { return strings.Join(style.lines(lines), separator) }
	return join(m.fit(func(lines []line) bool { return len(join(lines)) <= limit }))
}

func (style markup) lines(lines []line) []string {
	written := make([]string, len(lines))
	for i, line := range lines {
		code := ""
		if line.code != "" {
			code = style.code(line.code)
		}
		written[i] = joinNonEmpty(" ", style.words(line.before), code, style.words(line.after))
	}
	return written
}

func plainText() markup {
	same := func(words string) string { return words }
	return markup{words: same, code: same}
}

// markdown escapes text for the services that follow CommonMark's backslash escapes.
func markdown() markup {
	special := regexp.MustCompile("[\\\\`*_~|\\[\\]<>&#]")
	return markup{
		words: func(words string) string { return special.ReplaceAllString(withoutMentions(words), `\$0`) },
		code:  codeSpan,
	}
}

func codeSpan(code string) string {
	backtick := "'"
	if strings.Contains(code, "'") {
		// In a command, another apostrophe would end the quoting, so this gets a look-alike.
		backtick = "\u02cb"
	}
	return "`" + strings.ReplaceAll(withoutMentions(code), "`", backtick) + "`"
}

// withoutMentions defuses @here, @name and <@id>. An @ inside a word, as in an image's digest, pings nobody and stays.
func withoutMentions(words string) string {
	var out strings.Builder
	for i := range len(words) {
		out.WriteByte(words[i])
		if words[i] == '@' && (i == 0 || !isAlphanumeric(words[i-1]) || mentionsEveryone(words[i+1:])) {
			out.WriteString(zeroWidthSpace)
		}
	}
	return out.String()
}

// mentionsEveryone recognises @everyone and @here, which Discord honours even inside a word.
func mentionsEveryone(rest string) bool {
	return strings.HasPrefix(rest, "everyone") || strings.HasPrefix(rest, "here")
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
