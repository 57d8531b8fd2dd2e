// Package impact works out what an object holds and costs, and adds that up without counting anything twice.
package impact

import "gleaner.dev/gleaner/api/v1alpha1"

// Impact is what removing an object would free, and why leaving it is a risk. The zero value means that nothing is known.
// It has the fields that a Report stores.
type Impact v1alpha1.Impact
