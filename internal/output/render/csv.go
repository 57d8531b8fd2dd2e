package render

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// csvParts always writes the same columns, named as in JSON, so that a sheet built on them keeps working.
type csvParts struct{ out output }

func streamCSV(out output) partWriter {
	fmt.Fprint(out, "policy,apiVersion,kind,namespace,name,uid,reason,confidence,message,context,firstSeen,outcome,outcomeDetail,new,lastUsed,")
	fmt.Fprintln(out, "created,team,app,storageBytes,cpuCores,memoryBytes,loadBalancers,monthlyCost,risk,counted")
	return csvParts{out}
}

func (csvParts) end(Result) error { return nil }

func (c csvParts) add(result Result) error {
	// This finds text that a spreadsheet would run as a formula. In locales whose list separator is a semicolon, a new
	// cell also starts after each semicolon and each line break.
	formula := regexp.MustCompile(`(^|;|\n)([\p{Z}"]*[=+\-@＝＋－＠])`)
	writer := csv.NewWriter(c.out)
	for i, counted := range scan.Counted(result.Findings) {
		f, isNew := &result.Findings[i], ""
		if f.New != nil {
			isNew = strconv.FormatBool(*f.New)
		}
		record := []string{
			f.Policy, f.APIVersion(), f.Kind, f.Namespace, f.Name, f.UID, f.Reason, string(f.Confidence), f.Message,
			f.Context, timestamp(f.FirstSeen), string(f.Outcome), f.OutcomeDetail, isNew, timestamp(f.LastUsed),
		}
		size := f.Impact
		record = append(record, timestamp(f.Created), f.Team, f.App, csvNumber(size.StorageBytes), csvNumber(size.CPUCores),
			csvNumber(size.MemoryBytes), csvNumber(size.LoadBalancers), csvNumber(size.MonthlyCost), size.Risk, "")
		if size.Sized() {
			record[len(record)-1] = strconv.FormatBool(counted)
		}
		for j, cell := range record {
			if record[j] = csvText(cell); formula.MatchString(record[j]) {
				record[j] = formula.ReplaceAllString(record[j], "$1'$2")
			}
		}
		if err := writer.Write(record); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

func csvNumber[T int64 | float64](amount T) string {
	if amount == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(amount), 'f', -1, 64)
}

// csvText escapes control characters but keeps line breaks, which a quoted cell can hold.
func csvText(cell string) string {
	lines := strings.Split(strings.ReplaceAll(cell, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n")
}
