package reports

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// PartLabel holds the number of a part. The Report with the Cleaner's own name is the first, and has no such label.
const PartLabel = "gleaner.dev/part"

const (
	// partBytes bounds the findings in one object. etcd's limit of 1.5 MiB must also cover the summary and the metadata.
	partBytes = 1 << 20
	// firstPartBytes keeps the first of several parts small, because every run rewrites that one.
	firstPartBytes = 256 << 10
)

func isPart(report metav1.Object) bool { return report.GetLabels()[PartLabel] != "" }

// split returns the Report that has the Cleaner's name, and the numbered parts that it names.
func split(of subject, whole v1alpha1.ReportSpec, asObject bool) (*v1alpha1.Report, []*v1alpha1.Report, error) {
	findings := slices.Clone(whole.ResourceInfo)
	sizes, sums, total := make([]int, len(findings)), make([][sha256.Size]byte, len(findings)), 0
	for i := range findings {
		findings[i].Resource.AsObject = asObject
		finding, ageBytes := findings[i], 0
		if of.isShare {
			finding.Message, ageBytes = withoutAges(finding.Message)
		}
		encoded, err := json.Marshal(&finding)
		if err != nil {
			return nil, nil, err
		}
		sizes[i], sums[i] = len(encoded)+ageBytes+1, sha256.Sum256(encoded)
		total += sizes[i]
	}

	end := len(findings)
	if total > partBytes {
		end = partLength(findings, sizes, firstPartBytes)
	}
	first := &v1alpha1.Report{ObjectMeta: of.metadata(of.name), Spec: whole}
	first.Spec.ResourceInfo, first.Spec.Parts = append([]v1alpha1.ResourceInfo{}, findings[:end]...), nil

	var parts []*v1alpha1.Report
	for start := end; start < len(findings); start = end {
		end = start + partLength(findings[start:], sizes[start:], partBytes)
		// The name holds a digest of the owner and the content, so an unchanged part need not be written again.
		// Parts are created and never updated, so a part cannot overwrite another Cleaner's Report.
		digest := sha256.New()
		fmt.Fprintln(digest, of.owner.UID, whole.Action, whole.Complete)
		for _, sum := range sums[start:end] {
			digest.Write(sum[:])
		}
		number := strconv.Itoa(len(parts) + 2)
		name := withSuffix(of.name, fmt.Sprintf(".part-%s-%x", number, digest.Sum(nil)[:6]), validation.DNS1123SubdomainMaxLength)
		part := &v1alpha1.Report{
			ObjectMeta: of.metadata(name),
			Spec:       v1alpha1.ReportSpec{Action: whole.Action, Complete: whole.Complete, Findings: end - start, ResourceInfo: findings[start:end]},
		}
		part.Labels[PartLabel] = number
		parts, first.Spec.Parts = append(parts, part), append(first.Spec.Parts, name)
	}
	return first, parts, nil
}

// partLength returns how many of the leading findings go into one part. A hash of their names picks the boundary, as in
// content-defined chunking. Adding or removing a finding then moves only nearby boundaries, and the other parts stay unchanged.
func partLength(findings []v1alpha1.ResourceInfo, sizes []int, limit int) int {
	most := countThatFits(sizes, limit)
	if most == len(findings) {
		return most
	}
	end, lowest := most, uint32(math.MaxUint32)
	for i := countThatFits(sizes, limit/2); i <= most; i++ {
		if rank := crc32.ChecksumIEEE([]byte(findings[i].Namespace + "/" + findings[i].Name)); rank <= lowest {
			end, lowest = i, rank
		}
	}
	return end
}

// countThatFits returns how many of the leading sizes stay within limit, and at least one.
func countThatFits(sizes []int, limit int) int {
	for i, size := range sizes {
		if limit -= size; limit < 0 {
			return max(i, 1)
		}
	}
	return len(sizes)
}

func (of subject) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:            name,
		Labels:          map[string]string{v1alpha1.CleanerLabel: labelValue(of.name)},
		OwnerReferences: []metav1.OwnerReference{of.owner},
	}
}

// labelValue returns the name, shortened with a hash if it is too long for a label.
func labelValue(name string) string {
	if len(name) <= validation.LabelValueMaxLength {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return withSuffix(name, fmt.Sprintf("-%x", digest[:6]), validation.LabelValueMaxLength)
}

func withSuffix(name, suffix string, limit int) string {
	return strings.TrimRight(name[:min(len(name), limit-len(suffix))], ".-") + suffix
}
